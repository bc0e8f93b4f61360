import { useState } from "preact/hooks";
import { useAction, useGet } from "../api/hooks";
import type { Schema } from "../api/types";
import { moment } from "../base/format";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { addressOf, navigate, useAddress, useOffset } from "../shell/router";
import { Button } from "../ui/Button";
import { Confirm } from "../ui/Confirm";
import { Dialog } from "../ui/Dialog";
import { Filters } from "../ui/Filters";
import { Field, Form, Select, useFields } from "../ui/forms";
import { Page } from "../ui/Page";
import { Noted, PAGE, Pager, Records } from "../ui/Records";
import { Badge, Failure, Loaded, Notice } from "../ui/states";

type StaffRole = Schema<"NewStaff">["role"];

const staffRoles = () => ({ operator: t("Operator"), checker: t("Checker"), admin: t("Admin") });

export function Users() {
  const { me } = useSession();
  const { q = "", role = "" } = Object.fromEntries(useAddress().searchParams);
  const [fields, bind] = useFields({ q, role }, q + role);
  const [offset, setOffset] = useOffset();
  const users = useGet("/users", { q, role, offset, limit: PAGE });
  const [adding, setAdding] = useState(false);
  const roles: Record<string, string> = { customer: t("Customer"), ...staffRoles() };

  return (
    <Page
      title={t("Users and roles")}
      lead={t("Customers come from the bank's records. Staff can be added here.")}
      actions={
        <Button look="primary" icon="plus" onClick={() => setAdding(true)}>
          {t("Add staff")}
        </Button>
      }
    >
      <Filters onSearch={() => navigate(addressOf("/users", fields))}>
        <Field label={t("Name or e-mail")} {...bind("q")} />
        <Select<string> label={t("Role")} options={{ "": t("Any"), ...roles }} {...bind("role")} />
      </Filters>
      <Loaded from={users}>
        {({ items, next_offset }) => (
          <>
            <Records
              rows={items}
              empty={t("Nothing matches.")}
              columns={[
                [t("Name"), (user) => <Noted note={user.email ?? user.customer_id}>{user.name}</Noted>],
                [t("Role"), (user) => roles[user.role] ?? user.role],
                [
                  t("Status"),
                  (user) => (user.disabled ? <Badge tone="bad">{t("Disabled")}</Badge> : <Badge>{t("Active")}</Badge>),
                ],
                ["", (user) => user.id !== me.id && <UserActions key={user.id} user={user} onChange={users.reload} />],
              ]}
            />
            <Pager offset={offset} more={next_offset !== null} onMove={setOffset} />
          </>
        )}
      </Loaded>
      {adding && <NewStaff onAdded={users.reload} onClose={() => setAdding(false)} />}
    </Page>
  );
}

function UserActions({ user, onChange }: { user: Schema<"UserView">; onChange: () => void }) {
  const { api } = useSession();
  const [invitation, setInvitation] = useState<Schema<"Invitation">>();
  const [{ role }, bind] = useFields({ role: user.role as StaffRole }, user.role);
  const enabling = useAction();
  const user_id = user.id;
  const does = (what: "enable" | "disable" | "sign-out") => () =>
    api.post(`/users/{user_id}/${what}`, { user_id }).then(onChange);
  const changeRole = () =>
    api.put("/users/{user_id}/role", { user_id, revision: user.revision, body: { role } }).then(onChange);
  const invite = () => api.post("/users/{user_id}/invite", { user_id }).then(setInvitation);

  if (user.disabled) {
    return (
      <>
        <Button look="quiet" onClick={() => enabling.run(does("enable"))}>
          {t("Enable")}
        </Button>
        <Failure error={enabling.error} />
      </>
    );
  }
  return (
    <>
      {user.role in staffRoles() && (
        <Confirm name={t("Change role")} title={user.name} harmless onConfirm={changeRole}>
          <Select<StaffRole> label={t("Role")} options={staffRoles()} {...bind("role")} />
        </Confirm>
      )}
      {user.may_be_invited && (
        <Confirm name={t("Reset password")} title={user.name} onConfirm={invite}>
          <p>{t("Their password stops working, and you get a link with which they choose a new one.")}</p>
        </Confirm>
      )}
      {invitation && (
        <Dialog title={user.name} place="middle" onClose={() => setInvitation(undefined)}>
          <InvitationLink invitation={invitation} />
        </Dialog>
      )}
      <Confirm name={t("Sign out")} title={user.name} harmless onConfirm={does("sign-out")}>
        <p>{t("They are signed out everywhere, and can sign in again.")}</p>
      </Confirm>
      <Confirm name={t("Disable")} title={user.name} onConfirm={does("disable")}>
        <p>{t("They are signed out everywhere, and can't sign in until you enable them.")}</p>
      </Confirm>
    </>
  );
}

function NewStaff({ onAdded, onClose }: { onAdded: () => void; onClose: () => void }) {
  const { api } = useSession();
  const [body, bind] = useFields({ name: "", email: "", role: "operator" as StaffRole });
  const [added, setAdded] = useState<Schema<"AddedStaff">>();

  return (
    <Dialog title={t("Add staff")} place="middle" onClose={onClose}>
      {added?.invitation ? (
        <InvitationLink invitation={added.invitation} />
      ) : added ? (
        <Notice tone="good">{t("Added. They sign in through the bank's identity provider.")}</Notice>
      ) : (
        <Form submit={t("Add")} onSubmit={() => api.post("/users", { body }).then(setAdded).then(onAdded)}>
          <Field label={t("Name")} required {...bind("name")} />
          <Field label={t("E-mail address")} type="email" required {...bind("email")} />
          <Select label={t("Role")} options={staffRoles()} {...bind("role")} />
        </Form>
      )}
    </Dialog>
  );
}

function InvitationLink({ invitation }: { invitation: Schema<"Invitation"> }) {
  const { me } = useSession();
  return (
    <>
      <Notice tone="good">
        {t("Send them this link. It works once, until {when}.", { when: moment(invitation.expires_at) })}
      </Notice>
      <div class="field">
        <input
          readOnly
          aria-label={t("Invitation")}
          value={`${location.origin}/?bank=${me.bank.slug}#invitation=${invitation.code}`}
          onFocus={(event) => event.currentTarget.select()}
        />
      </div>
      <p>{t("Staff whom you invite can't check each other's requests. Have checkers invited by somebody else.")}</p>
    </>
  );
}
