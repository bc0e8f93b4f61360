import { useState } from "preact/hooks";
import { useGet } from "../api/hooks";
import type { Schema } from "../api/types";
import { linesOf } from "../base/format";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { Field, Form, useFields } from "../ui/forms";
import { Page } from "../ui/Page";
import { Loaded, Notice } from "../ui/states";

export function Mode() {
  const current = useGet("/mode");
  return (
    <Page title={t("Launch mode")} lead={t("Who the assistant serves. A change holds from the next request.")} narrow>
      <Loaded from={current}>{(current) => <ModeForm current={current} />}</Loaded>
    </Page>
  );
}

function ModeForm({ current }: { current: Schema<"BankMode"> }) {
  const { api } = useSession();
  const [fields, bind] = useFields({ mode: current.mode, pilot: current.pilot.join("\n") });
  const [saved, setSaved] = useState<typeof fields>();
  const modes: [Schema<"BankMode">["mode"], name: string, serves: string][] = [
    ["staff_only", t("Staff only"), t("No customer or visitor is served.")],
    ["pilot", t("Pilot"), t("Staff, and the customers on a list.")],
    ["live", t("Live"), t("Every customer and visitor.")],
    ["paused", t("Paused"), t("Admins alone. Everybody else is given the helpline.")],
  ];

  async function save() {
    await api.put("/mode", { body: { mode: fields.mode, pilot: linesOf(fields.pilot) } });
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
      {saved === fields && <Notice tone="good">{t("Saved, and in force.")}</Notice>}
    </Form>
  );
}
