import { useContext, useEffect } from "preact/hooks";
import { useAction } from "../api/hooks";
import type { Bank, Schema } from "../api/types";
import { t } from "../base/language";
import { Button } from "../ui/Button";
import { Emblem } from "../ui/Emblem";
import { Field, Form, Select, useFields } from "../ui/forms";
import { Failure, Notice } from "../ui/states";
import { type Arrival, DoorContext } from "./door";
import { prefer, preference } from "./preferences";
import { navigate } from "./router";
import { LanguageChoice } from "./Settings";

export function SignIn({ banks, bank, notice, invitation }: Arrival) {
  const door = useContext(DoorContext);
  const name = bank?.name ?? "Counterfoil";
  const heading = invitation ? t("Choose your password") : t("Sign in");
  const title = `${heading} · ${name}`;
  useEffect(() => void (document.title = title), [title]);

  function chooseBank(slug: string) {
    prefer("bank", slug);
    navigate(location.pathname, { replace: true });
    door.onChange();
  }

  return (
    <div class="sign-in">
      <header class="on-brand">
        <Rosette />
        <p class="brand">
          <Emblem name={name} />
          {name}
        </p>
        <p class="promise">{t("Straight answers, with the source to prove them.")}</p>
      </header>
      <main class="stack">
        <h1>{heading}</h1>
        {notice && <Notice tone="warning">{notice}</Notice>}
        {bank && !invitation && banks.length > 1 && (
          <Select
            label={t("Bank")}
            options={Object.fromEntries(banks.map(({ slug, name }) => [slug, name]))}
            value={bank.slug}
            onChange={chooseBank}
          />
        )}
        {invitation ? (
          <Invited invitation={invitation} />
        ) : bank ? (
          <Ways bank={bank} />
        ) : (
          <Notice>
            {t("There is no bank here yet.")} {t("Whoever runs the server can help.")}
          </Notice>
        )}
      </main>
    </div>
  );
}

function Invited({ invitation }: { invitation: string }) {
  const door = useContext(DoorContext);
  const [{ password }, bind] = useFields({ password: "" });
  const accept = async () =>
    door.enter(await door.anonymous.post("/sign-in/invitation", { body: { invitation, password } }));

  return (
    <Form
      submit={t("Sign in")}
      onSubmit={accept}
      beside={<Button onClick={() => door.closeInvitation()}>{t("Cancel")}</Button>}
    >
      <Field
        label={t("New password")}
        hint={t("At least 12 characters. A few unrelated words make a good one.")}
        type="password"
        autocomplete="new-password"
        required
        {...bind("password")}
      />
    </Form>
  );
}

function Ways({ bank }: { bank: Bank }) {
  const door = useContext(DoorContext);
  const [fields, bind] = useFields({ email: "", password: "" });
  const other = useAction();

  async function enter(credentials: Omit<Schema<"Credentials">, "bank">) {
    door.enter(await door.anonymous.post("/sign-in", { body: { bank: bank.slug, ...credentials } }));
  }

  return (
    <>
      <Form submit={t("Sign in")} onSubmit={() => enter({ ...fields, device: preference("device") })}>
        <Field label={t("E-mail address")} type="email" autocomplete="username" required {...bind("email")} />
        <Field label={t("Password")} type="password" autocomplete="current-password" required {...bind("password")} />
      </Form>
      <p class="or">{t("or")}</p>
      <Button onClick={() => other.run(() => enter({}))}>{t("Continue as a visitor")}</Button>
      {bank.oidc && <Button onClick={() => other.run(() => door.goToProvider(bank))}>{t("Staff sign-in")}</Button>}
      <Failure error={other.error} />
      {bank.demo && (
        <div class="demo stack tight">
          <small>{t("This bank is fictional. Try it as:")}</small>
          <div class="row">
            {Object.entries(demoPeople()).map(([user, name]) => (
              <Button
                key={user}
                onClick={() => other.run(() => enter({ email: `${user}@${bank.slug}.local`, password: DEMO_PASSWORD }))}
              >
                {name}
              </Button>
            ))}
          </div>
        </div>
      )}
      <LanguageChoice bank={bank} />
    </>
  );
}

/** It is published, and works only under `counterfoil demo`. */
const DEMO_PASSWORD = "DemoPass-2026";

function demoPeople() {
  return { customer01: t("Customer"), operator: t("Operator"), checker: t("Checker"), admin: t("Admin") };
}

/** The engraving of a banknote. */
function Rosette() {
  const turns = Array.from({ length: 45 }, (_, at) => `rotate(${at * 4})`);
  return (
    <svg class="rosette" viewBox="-100 -100 200 200" aria-hidden="true">
      {turns.map((turn) => (
        <g key={turn} transform={turn}>
          <ellipse rx="98" ry="58" />
          <ellipse rx="52" ry="20" />
        </g>
      ))}
    </svg>
  );
}
