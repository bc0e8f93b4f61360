import { useState } from "preact/hooks";
import { useGet } from "../../api/hooks";
import { linesOf } from "../../base/format";
import { t } from "../../base/language";
import { useSession } from "../../base/session";
import { Field, Form, Select, useFields } from "../../ui/forms";
import { Section } from "../../ui/Page";
import { Empty } from "../../ui/states";
import { isAFile } from "../documents/isAFile";
import { useSections } from "../documents/useSections";
import { Conditions } from "./Conditions";
import { type Condition, isFilledIn, itemNames, type Rule } from "./facts";
import { RuleCheck } from "./RuleCheck";

interface Props {
  /** The rule that this one starts as a copy of. */
  saved?: Rule;
  from: string;
  products: string[];
  revision: number;
  onSaved: () => void;
}

export function RuleEditor({ saved, from, products, revision, onSaved }: Props) {
  const { api } = useSession();
  const documents = useGet("/documents").value?.items ?? [];
  const [fields, bind] = useFields({
    product: saved?.product ?? "",
    document: saved?.document ?? "",
    section: saved?.section ?? "",
    effective: from,
    fee: saved?.fee ?? "",
    period: saved?.period ?? "calendar_month",
    item: saved?.each?.kinds[0] ?? "",
    free: String(saved?.each?.first_free ?? 0),
    waivers: saved?.lists_every_waiver ? "all" : "some",
  });
  const [any, setAny] = useState(saved?.waived_if_any ?? []);
  const [all, setAll] = useState(saved?.waived_if_all ?? []);
  const sections = useSections(documents.find(({ name }) => name === fields.document));
  const { item, free, waivers, ...plain } = fields;
  const items = item === saved?.each?.kinds[0] ? saved.each : { kinds: [item as keyof ReturnType<typeof itemNames>] };
  const rule: Rule = {
    ...plain,
    effective: plain.effective || null,
    each: item ? { ...items, first_free: (free || 0) as number } : null,
    waived_if_any: any.map(tidied),
    waived_if_all: all.map(tidied),
    lists_every_waiver: waivers === "all",
  };

  return (
    <div class="columns even">
      <div class="card padded">
        <Form submit={t("Save rule")} onSubmit={() => api.post("/rules", { revision, body: rule }).then(onSaved)}>
          <Field
            label={t("Product")}
            hint={t("As the accounts name it.")}
            suggestions={products}
            required
            {...bind("product")}
          />
          <Select<string>
            label={t("Document")}
            options={{
              "": "",
              ...Object.fromEntries(documents.filter(isAFile).map(({ name, title }) => [name, title])),
            }}
            {...bind("document")}
          />
          <Field label={t("Section")} suggestions={sections} required {...bind("section")} />
          <div class="fields">
            <Field label={t("Fee")} inputMode="decimal" required {...bind("fee")} />
            <Field
              label={t("In force from")}
              type="date"
              hint={t("Earlier days keep the rule that they had.")}
              required
              {...bind("effective")}
            />
          </div>
          <div class="fields">
            <Select<string>
              label={t("Charged for")}
              options={{ "": t("Each period"), ...itemNames() }}
              {...bind("item")}
            />
            {item && <Field label={t("Free in each period")} inputMode="decimal" {...bind("free")} />}
          </div>
          <Select
            label={t("Judged over")}
            options={{ calendar_month: t("The calendar month"), statement_cycle: t("The statement cycle") }}
            {...bind("period")}
          />
          <Conditions title={t("Waived if any of these holds")} conditions={any} onChange={setAny} />
          <Conditions title={t("Or if all of these hold")} conditions={all} onChange={setAll} />
          <Select<string>
            label={t("Other waivers")}
            options={{ some: t("There may be other waivers"), all: t("Nothing else waives it") }}
            {...bind("waivers")}
          />
        </Form>
      </div>
      <Section title={t("Against the clause")}>
        {canCheck(rule) ? (
          <RuleCheck rule={rule} onStart={bind("effective").onChange} />
        ) : (
          <Empty>{t("Fill in the rule, and its figures are checked here.")}</Empty>
        )}
      </Section>
    </div>
  );
}

function tidied(condition: Condition): Condition {
  return { ...condition, products: linesOf(condition.products?.join("\n") ?? "") };
}

function canCheck({ product, document, section, fee, waived_if_any = [], waived_if_all = [] }: Rule): boolean {
  const bounded = [...waived_if_any, ...waived_if_all].every(isFilledIn);
  return bounded && [product, document, section, fee].every(Boolean);
}
