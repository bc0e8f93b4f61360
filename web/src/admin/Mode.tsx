import { useState } from "preact/hooks";
import { useGet } from "../api/hooks";
import type { Schema } from "../api/types";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { Field, Form, useFields } from "../ui/forms";
import { Page } from "../ui/Page";
import { Loaded, Notice } from "../ui/states";

export function Mode() {
  const current = useGet("/mode");
  return (
    <Page title={t("Launch mode")} lead={t("Who the assistant serves. A change holds from the next request.")} narrow>
      <Loaded from={current}>{(current) => <ModeForm loaded={current} />}</Loaded>
    </Page>
  );
}

function ModeForm({ loaded }: { loaded: Schema<"BankMode"> }) {
  const { api } = useSession();
  const [current, setCurrent] = useState(loaded);
  const [fields, bind] = useFields({ mode: current.mode, pilot: current.pilot.join("\n") });
  const [saved, setSaved] = useState<typeof fields>();
  const modes: [Schema<"BankMode">["mode"], name: string, serves: string][] = [
    ["staff_only", t("Staff only"), t("No customer or visitor is served.")],
    ["pilot", t("Pilot"), t("Staff, and the customers on a list.")],
    ["live", t("Live"), t("Every customer and visitor.")],
    ["paused", t("Paused"), t("Admins alone. Everybody else is given the helpline.")],
  ];

  async function save() {
    const body = { mode: fields.mode, pilot: membersOf(fields.pilot) };
    setCurrent(await api.put("/mode", { revision: current.revision, body }));
    setSaved(fields);
  }

  return (
    <Form submit={t("Save")} onSubmit={save}>
      <fieldset class="stack tight" aria-label={t("Launch mode")}>
        {modes.map(([mode, name, serves]) => (
          <label class="option card" key={mode}>
            <input
              type="radio"
              name="mode"
              checked={mode === fields.mode}
              onChange={() => bind("mode").onChange(mode)}
            />
            <strong>{name}</strong>
            <small>{serves}</small>
          </label>
        ))}
      </fieldset>
      {fields.mode === "pilot" && (
        <Field
          label={t("Pilot list")}
          hint={t("One e-mail address or customer id a line.")}
          rows={6}
          {...bind("pilot")}
        />
      )}
      {fields.mode === "pilot" && current.unmatched.length > 0 && (
        <Notice tone="warning">
          {t("{matched} of the {listed} on the saved list are customers. These match nobody: {names}", {
            matched: current.pilot.length - current.unmatched.length,
            listed: current.pilot.length,
            names: current.unmatched.join(", "),
          })}
        </Notice>
      )}
      {saved === fields && <Notice tone="good">{t("Saved, and in force.")}</Notice>}
    </Form>
  );
}

/** Also as pasted from an e-mail or a spreadsheet: with commas between, and a name before each address. */
function membersOf(typed: string): string[] {
  const entries = typed.split(/[\n\t,;]/).flatMap((entry) => entry.match(/[^\s<>"]+@[^\s<>"]+/g) ?? entry.trim());
  return [...new Set(entries.filter(Boolean))];
}
