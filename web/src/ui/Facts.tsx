import type { ComponentChildren } from "preact";

/** Labels with their values. A line with no value is left out. */
export function Facts({ lines }: { lines: [label: string, value: ComponentChildren][] }) {
  return (
    <dl class="facts">
      {lines.map(
        ([label, value], at) =>
          value && (
            <div key={at}>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
