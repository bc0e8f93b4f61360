import { useContext, useState } from "preact/hooks";
import { useAction, useGet } from "../api/hooks";
import type { Bank, Schema } from "../api/types";
import { reader, t } from "../base/language";
import { useSession } from "../base/session";
import { Field, Form, Select, useFields } from "../ui/forms";
import { Page, Section } from "../ui/Page";
import { Failure, Loaded, Notice } from "../ui/states";
import { DoorContext } from "./door";
import { applyTheme, prefer, preference } from "./preferences";

export function Settings() {
  const { me } = useSession();
  return (
    <Page title={t("Settings")} narrow>
      <div class="card padded stack">
        <ThemeChoice />
        <LanguageChoice bank={me.bank} />
        {me.role !== "visitor" && <AnswerLength />}
      </div>
      {me.role !== "visitor" && <PasswordChange />}
    </Page>
  );
}

function ThemeChoice() {
  const [theme, setTheme] = useState(preference("theme") ?? "system");
  function choose(theme: string) {
    prefer("theme", theme);
    applyTheme();
    setTheme(theme);
  }
  const options = { system: t("As on this device"), light: t("Light"), dark: t("Dark") };
  return <Select<string> label={t("Theme")} options={options} value={theme} onChange={choose} />;
}

export function LanguageChoice({ bank }: { bank: Bank }) {
  const door = useContext(DoorContext);
  const choosing = useAction();
  const offered = [...bank.languages, ...bank.languages_on_request];
  if (offered.length < 2) return null;
  const choose = (language: string) =>
    choosing.run(async () => {
      if (bank.languages_on_request.includes(language)) {
        await door.anonymous.post("/banks/{bank}/demo-languages", { bank: bank.slug });
      }
      prefer("language", language);
      door.onChange();
    });
  const ownName = (code: string) => new Intl.DisplayNames(code, { type: "language" }).of(code) ?? code;
  const options = Object.fromEntries(offered.map((code) => [code, ownName(code)]));
  return (
    <>
      <Select label={t("Language")} options={options} value={reader.language} onChange={choose} />
      {choosing.busy && bank.languages_on_request.length > 0 && (
        <Notice>{t("Getting that language ready. The first time, it downloads about 500 MB.")}</Notice>
      )}
      <Failure error={choosing.error} />
    </>
  );
}

function AnswerLength() {
  const { api } = useSession();
  const stored = useGet("/me/preferences");
  const [chosen, setChosen] = useState<Schema<"AnswerLength">>();
  const saving = useAction();
  const choose = (answer_length: Schema<"AnswerLength">) =>
    saving.run(async () => {
      setChosen(answer_length);
      await api.put("/me/preferences", { body: { answer_length } });
    });
  const options = { shorter: t("Shorter"), usual: t("Usual"), fuller: t("Fuller") };
  return (
    <Loaded from={stored}>
      {({ answer_length }) => (
        <>
          <Select label={t("Length of answers")} options={options} value={chosen ?? answer_length} onChange={choose} />
          <Failure error={saving.error} />
        </>
      )}
    </Loaded>
  );
}

function PasswordChange() {
  const door = useContext(DoorContext);
  const [body, bind] = useFields({ current_password: "", new_password: "" });
  const [changed, setChanged] = useState(false);

  async function change() {
    door.enter(await door.api.post("/me/password", { body }));
    setChanged(true);
  }

  return (
    <Section title={t("Password")}>
      {changed ? (
        <Notice tone="good">{t("Your password is changed, and you are signed out everywhere else.")}</Notice>
      ) : (
        <div class="card padded">
          <Form submit={t("Change password")} onSubmit={change}>
            <Field
              label={t("Current password")}
              type="password"
              autocomplete="current-password"
              required
              {...bind("current_password")}
            />
            <Field
              label={t("New password")}
              hint={t("At least 12 characters. A few unrelated words make a good one.")}
              type="password"
              autocomplete="new-password"
              required
              {...bind("new_password")}
            />
          </Form>
        </div>
      )}
    </Section>
  );
}
