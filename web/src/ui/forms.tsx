import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";
import { useAction } from "../api/hooks";
import { plainNumber } from "../base/typed";
import { Button } from "./Button";
import { Failure } from "./states";

interface Bound<T extends string = string> {
  value: T;
  onChange: (value: T) => void;
}

/** A form's values, and `bind(name)` for the props of the field that edits one. A new `key` starts them afresh. */
export function useFields<T extends Record<string, string>>(initial: T, key?: string) {
  const [values, setValues] = useState(initial);
  const [startedWith, start] = useState(key);
  if (key !== startedWith) {
    start(key);
    setValues(initial);
  }
  const bind = <Name extends keyof T>(name: Name): Bound<T[Name]> => ({
    value: values[name],
    onChange: (value) => setValues((old) => ({ ...old, [name]: value })),
  });
  return [values, bind] as const;
}

interface FormProps {
  submit: string;
  look?: "primary" | "plain" | "danger";
  onSubmit: () => Promise<unknown>;
  /** More buttons, after the one that submits. */
  beside?: ComponentChildren;
  children?: ComponentChildren;
}

export function Form({ submit, look = "primary", onSubmit, beside, children }: FormProps) {
  const action = useAction();
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        action.run(onSubmit);
      }}
    >
      {children}
      <Failure error={action.error} />
      <div class="row">
        <Button submit look={look} busy={action.busy}>
          {submit}
        </Button>
        {beside}
      </div>
    </form>
  );
}

interface FieldProps extends Bound {
  label: string;
  hint?: string;
  type?: "text" | "email" | "password" | "tel" | "date" | "search";
  /** Makes it a text area. */
  rows?: number;
  required?: boolean;
  autocomplete?: string;
  maxLength?: number;
  inputMode?: "decimal";
  suggestions?: readonly string[];
}

/** It shows what was typed, and hands on what was meant: no spaces around it, and a number with no "$" or grouping. */
export function Field({ label, hint, type = "text", rows, suggestions, value, onChange, ...rest }: FieldProps) {
  const id = useId();
  const [typed, setTyped] = useState(value);
  const meant = (text: string) =>
    rows || type === "password" ? text : rest.inputMode === "decimal" ? plainNumber(text) : text.trim();
  function onInput(event: Event) {
    const text = (event.target as HTMLInputElement).value;
    setTyped(text);
    onChange(meant(text));
  }
  const shared = {
    id,
    autocomplete: "off",
    "aria-describedby": hint && `${id}-hint`,
    value: meant(typed) === value ? typed : value,
    onInput,
    ...rest,
  };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {rows ? (
        <textarea rows={rows} {...shared} />
      ) : (
        <input type={type as "text"} list={suggestions && `${id}-list`} {...shared} />
      )}
      {suggestions && (
        <datalist id={`${id}-list`}>
          {suggestions.map((value) => (
            <option key={value} value={value} />
          ))}
        </datalist>
      )}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

export interface Choice<T extends string> extends Bound<T> {
  label: string;
  /** The name to show for each value. */
  options: Record<T, string>;
}

export function Select<T extends string>({ label, options, value, onChange }: Choice<T>) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value as T)}>
        {Object.entries<string>(options).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    </div>
  );
}
