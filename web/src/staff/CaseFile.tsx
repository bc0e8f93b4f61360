import { useState } from "preact/hooks";
import { useAction, useGet, useLoad, usePolling } from "../api/hooks";
import type { Schema } from "../api/types";
import { day, forAReader, inWords, moment } from "../base/format";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { useDraft } from "../base/useDraft";
import { paymentOf, subjectOf } from "../chat/cases";
import { inOneLine } from "../chat/ContactForm";
import { Button } from "../ui/Button";
import { Confirm } from "../ui/Confirm";
import { Facts } from "../ui/Facts";
import { Field, Form } from "../ui/forms";
import { Page } from "../ui/Page";
import { Failure, Loaded, Notice } from "../ui/states";
import { Briefing } from "./Briefing";
import { CloseRequest } from "./CloseRequest";
import { RequestDetails } from "./RequestDetails";
import { Deadline, isColleagues, kindName, statusName } from "./standing";
import { Talk } from "./Talk";

interface Props {
  file: Schema<"CaseFile">;
  onChange: () => void;
}

export function CaseFile({ id }: { id: string }) {
  const pulse = useGet("/staff/cases/{case_id}/pulse", { case_id: id });
  usePolling(pulse.reload, 3);
  // Each reading is audited, so the file is read again only when it has changed.
  const { api } = useSession();
  const revision = pulse.value?.revision;
  const read = async () => (revision ? api.get("/staff/cases/{case_id}", { case_id: id }) : undefined);
  const loading = useLoad(id, read, revision);
  const file = loading.value;

  return (
    <Page
      title={`${file ? kindName(file) : t("Case")} ${id}`}
      lead={file && subjectOf(file)}
      back={{ href: "/cases", name: t("Cases") }}
    >
      <Loaded from={pulse}>
        {(now) => (
          <Loaded from={loading}>
            {(file) => (
              <div class="columns">
                <div class="stack">
                  <Briefing file={file} />
                  <Talk file={file} pulse={now} onChange={pulse.reload} />
                </div>
                <div class="stack">
                  <FailedNotices file={file} onChange={loading.reload} />
                  {file.kind === "request" && <RequestDetails caseId={file.id} />}
                  <Particulars file={file} onChange={pulse.reload} />
                  <Notes file={file} onChange={pulse.reload} />
                </div>
              </div>
            )}
          </Loaded>
        )}
      </Loaded>
    </Page>
  );
}

function FailedNotices({ file, onChange }: Props) {
  const { api } = useSession();
  const action = useAction();
  const resend = () => api.post("/staff/cases/{case_id}/notices/resend", { case_id: file.id }).then(onChange);

  if (!file.failed_notices.length) return null;
  return (
    <Notice tone="bad">
      <div class="stack tight">
        {file.failed_notices.map(({ channel, error, next_try_at }, at) => (
          <div key={at}>
            <strong>{channel === "email" ? t("E-mail not delivered") : t("Webhook not delivered")}</strong>
            <p>{forAReader(error)}</p>
            <small>{next_try_at ? t("Next try: {time}", { time: moment(next_try_at) }) : t("No more tries")}</small>
          </div>
        ))}
        <div class="row">
          <Button busy={action.busy} onClick={() => action.run(resend)}>
            {t("Send again")}
          </Button>
        </div>
        <Failure error={action.error} />
      </div>
    </Notice>
  );
}

function Particulars({ file, onChange }: Props) {
  const { api, me } = useSession();
  const [contact, setContact] = useState<string>();
  const [colleague, setColleague] = useState("");
  const action = useAction();
  const [case_id, held_by] = [file.id, file.assignee ?? ""];

  const assign = (assignee: string | null) =>
    api.put("/staff/cases/{case_id}/assignee", { case_id, body: { assignee, held_by } }).then(onChange);
  const setStatus = (status: Schema<"CaseStatus">) =>
    api.put("/staff/cases/{case_id}/status", { case_id, body: { status, held_by } }).then(onChange);

  async function showContact() {
    const { contact } = await api.get("/staff/cases/{case_id}/contact", { case_id });
    setContact(contact ? inOneLine(contact) : t("None given"));
  }

  const button = (name: string, work: () => Promise<unknown>, look?: "quiet") => (
    <Button look={look} busy={action.busy} onClick={() => action.run(work)}>
      {name}
    </Button>
  );

  return (
    <div class="stub">
      <div class="stub-body">
        <Facts
          lines={[
            [t("Customer"), file.user_name ?? t("Visitor")],
            [t("Contact details"), contact ?? button(t("Show"), showContact, "quiet")],
            [t("Payment"), paymentOf(file)],
            [t("Transaction"), file.transaction_id],
            [t("Card"), file.card_id],
            ...Object.entries(file.change).map(([name, value]): [string, string] => [
              inWords(name),
              /^\d{4}-\d\d-\d\d$/.test(value) ? day(value) : value,
            ]),
            [t("Status"), statusName(file)],
            [file.outcome === "duplicate" ? t("Case") : t("Told to the customer"), file.outcome_reason],
            [t("Assigned to"), file.assignee_name ?? t("Nobody")],
            [t("First notice"), moment(file.noticed_at)],
            [t("Deadline"), moment(file.due_at)],
            [t("Time open"), <Deadline of={file} />],
          ]}
        />
      </div>
      <div class="stub-foot stack tight">
        {isColleagues(file, me) ? (
          <div class="row">
            <Confirm name={t("Take over")} title={t("Take over")} look="plain" harmless onConfirm={() => assign(me.id)}>
              <p>{t("{name} has this case, and may be working on it now.", { name: file.assignee_name ?? "" })}</p>
            </Confirm>
          </div>
        ) : (
          <div class="row">
            {file.assignee === me.id
              ? button(t("Unassign"), () => assign(null))
              : button(t("Take it"), () => assign(me.id))}
            <Confirm name={t("Assign")} title={t("Assign")} look="plain" harmless onConfirm={() => assign(colleague)}>
              <Field
                label={t("Colleague's e-mail address")}
                type="email"
                required
                value={colleague}
                onChange={setColleague}
              />
            </Confirm>
            {file.status === "closed" ? (
              button(t("Reopen"), () => setStatus("in_progress"))
            ) : file.kind === "request" ? (
              <CloseRequest id={file.id} heldBy={held_by} onChange={onChange} />
            ) : (
              button(t("Close case"), () => setStatus("closed"))
            )}
          </div>
        )}
        <Failure error={action.error} />
      </div>
    </div>
  );
}

function Notes({ file, onChange }: Props) {
  const { api } = useSession();
  const [text, setText] = useDraft(`note ${file.id}`);

  async function add() {
    await api.post("/staff/cases/{case_id}/notes", { case_id: file.id, body: { text } });
    setText("");
    onChange();
  }

  return (
    <div class="card padded stack">
      {file.notes.map((note, at) => (
        <div key={at}>
          <p>{note.text}</p>
          <small>{`${note.author_name} · ${moment(note.written_at)}`}</small>
        </div>
      ))}
      <Form submit={t("Add note")} look="plain" onSubmit={add}>
        <Field label={t("Note, for staff only")} rows={2} required value={text} onChange={setText} />
      </Form>
    </div>
  );
}
