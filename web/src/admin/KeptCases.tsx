import { useState } from "preact/hooks";
import { useGet } from "../api/hooks";
import type { Schema } from "../api/types";
import { linesOf } from "../base/format";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { addressOf } from "../shell/router";
import { Confirm } from "../ui/Confirm";
import { Download } from "../ui/Download";
import { Field, Select, useFields } from "../ui/forms";
import { Section } from "../ui/Page";
import { Records, When } from "../ui/Records";
import { Badge } from "../ui/states";
import { dispositionNames } from "./names";

export function KeepCase({ trace }: { trace: Schema<"Trace"> }) {
  const { api } = useSession();
  const [kept, setKept] = useState(false);
  const [fields, bind] = useFields({ disposition: trace.disposition, include: "", as: "", note: "" });

  async function keep() {
    const body = { ...fields, reply: trace.id, include: linesOf(fields.include), as: fields.as || null };
    await api.post("/kept-cases", { body });
    setKept(true);
  }

  if (kept) return <Badge tone="good">{t("Kept as a test case")}</Badge>;
  return (
    <Confirm name={t("Keep as a test case")} title={t("Keep as a test case")} look="plain" harmless onConfirm={keep}>
      <Select label={t("The right outcome")} options={dispositionNames()} {...bind("disposition")} />
      <Field label={t("What it should state, one thing a line")} rows={2} {...bind("include")} />
      <Field label={t("Ask as")} hint={t("A test user, to stand in for the customer.")} {...bind("as")} />
      <Field label={t("Note, for staff only")} maxLength={500} {...bind("note")} />
    </Confirm>
  );
}

export function KeptCases() {
  const { api } = useSession();
  const kept = useGet("/kept-cases");
  const remove = (kept_id: string) => api.delete("/kept-cases/{kept_id}", { kept_id }).then(kept.reload);

  if (!kept.value?.items.length) return null;
  return (
    <Section
      title={t("Kept test cases")}
      actions={
        <Download file="kept.jsonl" from={() => api.request("get", "/kept-cases/export")}>
          {t("File")}
        </Download>
      }
    >
      <Records
        rows={kept.value.items}
        columns={[
          [t("Question"), (row) => <a href={addressOf("/traces", { reply: row.reply_id })}>{lastQuestion(row)}</a>],
          [t("When"), (row) => <When at={row.created_at} />],
          [
            "",
            ({ id }) => <Confirm name={t("Remove")} title={t("Remove this test case?")} onConfirm={() => remove(id)} />,
          ],
        ]}
      />
    </Section>
  );
}

function lastQuestion({ id, case: { turns } }: Schema<"KeptCase">): string {
  return (turns as { say?: string }[]).findLast((turn) => turn.say)?.say ?? id;
}
