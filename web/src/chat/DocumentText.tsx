import { Fragment } from "preact";
import type { Clause } from "../api/types";
import { t } from "../base/language";
import { Badge } from "../ui/states";

/** Clauses put back into their sections and paragraphs. */
export function DocumentText({ clauses, marked = [] }: { clauses: Clause[]; marked?: string[] }) {
  return (
    <div class="document" dir="auto">
      {runsOf(clauses, (clause) => clause.headings?.join("\n")).map((section) => (
        <Fragment key={section[0].id}>
          <SectionHeading clause={section[0]} />
          {runsOf(section, (clause) => (clause.kind === "row" ? clause.id : clause.block)).map((paragraph) => (
            <Paragraph key={paragraph[0].id} clauses={paragraph} marked={marked} />
          ))}
        </Fragment>
      ))}
    </div>
  );
}

function SectionHeading({ clause }: { clause: Clause }) {
  const path = clause.headings?.filter((heading) => heading !== clause.title) ?? [];
  return path.length ? <h3>{path.join(" › ")}</h3> : null;
}

function Paragraph({ clauses, marked }: { clauses: [Clause, ...Clause[]]; marked: string[] }) {
  const notes = new Set(clauses.flatMap((clause) => clause.notes ?? []));
  return (
    <p class={clauses[0].kind === "row" ? "table-row" : undefined}>
      {clauses.map(({ id, text }) => (
        <Fragment key={id}>{marked.includes(id) ? <mark>{text}</mark> : <span>{text}</span>} </Fragment>
      ))}
      {clauses[0].audience === "staff" && <Badge tone="warning">{t("Staff only")}</Badge>}
      {[...notes].map((note) => (
        <small key={note}>{note}</small>
      ))}
    </p>
  );
}

function runsOf<T>(items: T[], keyOf: (item: T) => unknown): [T, ...T[]][] {
  const runs: [T, ...T[]][] = [];
  for (const item of items) {
    const run = runs.at(-1);
    if (run && keyOf(run[0]) === keyOf(item)) run.push(item);
    else runs.push([item]);
  }
  return runs;
}
