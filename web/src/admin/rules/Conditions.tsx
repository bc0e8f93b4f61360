import { t } from "../../base/language";
import { Button, IconButton } from "../../ui/Button";
import { Field, Select } from "../../ui/forms";
import { type Condition, factNames } from "./facts";

interface Props {
  title: string;
  conditions: Condition[];
  onChange: (conditions: Condition[]) => void;
}

export function Conditions({ title, conditions, onChange }: Props) {
  return (
    <fieldset class="stack tight" aria-label={title}>
      <div class="spread">
        <strong>{title}</strong>
        <Button look="quiet" icon="plus" onClick={() => onChange([...conditions, { fact: "minimum_daily_balance" }])}>
          {t("Add a condition")}
        </Button>
      </div>
      {conditions.map((condition, at) => (
        <div class="condition" key={at}>
          <ConditionFields condition={condition} onChange={(changed) => onChange(conditions.with(at, changed))} />
          <IconButton icon="trash" label={t("Remove")} onClick={() => onChange(conditions.toSpliced(at, 1))} />
        </div>
      ))}
    </fieldset>
  );
}

function ConditionFields({ condition, onChange }: { condition: Condition; onChange: (condition: Condition) => void }) {
  const bound = (name: "at_least" | "below") => ({
    inputMode: "decimal" as const,
    value: condition[name] ?? "",
    onChange: (value: string) => onChange({ ...condition, [name]: value || null }),
  });
  return (
    <div class="fields">
      <Select
        label={t("Fact")}
        options={factNames()}
        value={condition.fact}
        onChange={(fact) => onChange({ fact, at_least: condition.at_least })}
      />
      <Field label={t("At least")} required={condition.fact !== "age"} {...bound("at_least")} />
      {condition.fact === "age" && <Field label={t("Below")} {...bound("below")} />}
    </div>
  );
}
