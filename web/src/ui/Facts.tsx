import type { ComponentChildren } from "preact";

/** Labels with their values. A line with no value is left out. */
export function Facts({ lines }: { lines: [label: string, value: ComponentChildren][] }) {
  return (
    <dl class="facts">
      {lines
        .filter(([, value]) => value)
        .map(([label, value], at) => (
          <div key={at}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
