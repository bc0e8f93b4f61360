import type { ComponentChildren } from "preact";
import { moment } from "../base/format";
import { t } from "../base/language";
import "../styles/office.css";
import { Button } from "./Button";
import { Empty } from "./states";

interface Props<Row> {
  rows: readonly Row[];
  /** Each column's heading, and what it shows of a row. The one with no heading holds the row's buttons. */
  columns: [heading: string, cell: (row: Row) => ComponentChildren][];
  empty?: string;
}

export function Records<Row>({ rows, columns, empty }: Props<Row>) {
  if (!rows.length) return <Empty>{empty}</Empty>;
  return (
    <div class="table records card" tabIndex={0} role="group" aria-label={columns.map(([name]) => name).join(", ")}>
      <table>
        <thead>
          <tr>
            {columns.map(([heading]) => (
              <th key={heading} scope="col">
                {heading || <span class="unseen">{t("Actions")}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, at) => (
            <tr key={(row as { id?: unknown }).id ?? at}>
              {columns.map(([heading, cell]) => (
                <td key={heading} data-label={heading}>
                  <div class={heading ? undefined : "row"}>{cell(row)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Noted({ note, children }: { note: ComponentChildren; children: ComponentChildren }) {
  return (
    <>
      {children}
      <small>{note}</small>
    </>
  );
}

export function When({ at }: { at: string }) {
  return <time dateTime={at}>{moment(at)}</time>;
}

export const PAGE = 50;

export function Pager({ offset, more, onMove }: { offset: number; more: boolean; onMove: (offset: number) => void }) {
  if (!offset && !more) return null;
  return (
    <div class="row">
      {offset > 0 && <Button onClick={() => onMove(Math.max(0, offset - PAGE))}>{t("Previous")}</Button>}
      {more && <Button onClick={() => onMove(offset + PAGE)}>{t("Next")}</Button>}
    </div>
  );
}
