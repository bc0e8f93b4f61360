import { count } from "../base/format";

export function Totals({ totals }: { totals: [name: string, value: string][] }) {
  return (
    <dl class="totals">
      {totals.map(([name, value]) => (
        <div class="card" key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function share(part: number, whole: number): string {
  return whole ? count(part / whole, { style: "percent" }) : "—";
}
