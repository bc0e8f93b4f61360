import { t } from "../../base/language";
import { Button } from "../../ui/Button";
import { Field, Select } from "../../ui/forms";
import type { ServiceField } from "./draft";

interface Props {
  fields: ServiceField[];
  onChange: (fields: ServiceField[]) => void;
}

export function ServiceFields({ fields, onChange }: Props) {
  return (
    <fieldset class="stack tight" aria-label={t("What it asks for")}>
      <div class="spread">
        <strong>{t("What it asks for")}</strong>
        <Button look="quiet" icon="plus" onClick={() => onChange([...fields, { name: "", label: "", type: "text" }])}>
          {t("Add a question")}
        </Button>
      </div>
      {fields.map((field, at) => (
        <div class="card padded stack tight" key={at}>
          <OneField field={field} onChange={(changed) => onChange(fields.with(at, changed))} />
          <div class="row">
            <Button look="quiet" icon="trash" onClick={() => onChange(fields.toSpliced(at, 1))}>
              {t("Remove")}
            </Button>
          </div>
        </div>
      ))}
    </fieldset>
  );
}

function OneField({ field, onChange }: { field: ServiceField; onChange: (field: ServiceField) => void }) {
  const { name, label, type = "text", optional } = field;
  const change = (changes: Partial<ServiceField>) => onChange({ ...field, ...changes });
  const only = field.only?.join() ?? "";
  const kinds: Record<string, string> =
    type === "account" ? accountKinds() : { debit: t("Debit card"), credit: t("Credit card") };
  return (
    <div class="stack tight">
      <Field label={t("Question")} required value={label} onChange={(label) => change({ label })} />
      <div class="fields">
        <Select
          label={t("Kind of answer")}
          options={typeNames()}
          value={type}
          onChange={(type) => onChange({ name, label, type, optional })}
        />
        <Select
          label={t("Needed")}
          options={{ yes: t("Always"), no: t("May be skipped") }}
          value={optional ? "no" : "yes"}
          onChange={(needed) => change({ optional: needed === "no" })}
        />
        {(type === "account" || type === "card") && (
          <Select<string>
            label={t("Only")}
            options={{ [only]: field.only?.map((kind) => kinds[kind]).join(", ") ?? "", "": t("Any"), ...kinds }}
            value={only}
            onChange={(chosen) => change({ only: chosen ? chosen.split(",") : [] })}
          />
        )}
        {type === "date" && (
          <Select
            label={t("Only")}
            options={{ "": t("Any"), future: t("Today or later"), past: t("Today or earlier") }}
            value={field.when ?? ""}
            onChange={(when) => change({ when: when || null })}
          />
        )}
      </div>
      {type === "choice" && (
        <Field
          label={t("Choices, one a line")}
          rows={3}
          required
          value={field.options?.join("\n") ?? ""}
          onChange={(lines) => change({ options: lines.split("\n") })}
        />
      )}
      <details>
        <summary>{t("Its name for the bank's systems")}</summary>
        <Field
          label={t("Name")}
          hint={t("Left empty, it is made of the question.")}
          value={name}
          onChange={(name) => change({ name })}
        />
      </details>
    </div>
  );
}

function typeNames(): Record<NonNullable<ServiceField["type"]>, string> {
  return {
    text: t("Text"),
    number: t("Number"),
    date: t("Date"),
    amount: t("Amount"),
    choice: t("One of some choices"),
    account: t("Account"),
    card: t("Card"),
    address: t("Postal address"),
    email: t("E-mail address"),
    phone: t("Phone number"),
  };
}

function accountKinds(): Record<string, string> {
  return {
    checking: t("Checking"),
    savings: t("Savings"),
    credit_card: t("Credit card"),
    loan: t("Loan"),
    certificate: t("Certificate"),
  };
}
