import type { Block, Citation, Reply, Schema } from "../api/types";
import { moment } from "../base/format";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { Chart } from "../ui/Chart";
import { Icon } from "../ui/Icon";
import { Linked, PageLink } from "./Linked";
import { Source, sourceOf } from "./Source";

export function Question({ text }: { text: string }) {
  return (
    <p class="question" dir="auto">
      {text}
    </p>
  );
}

export function ReplyBody({ reply }: { reply: Reply }) {
  const { me } = useSession();
  const blocks: Block[] = reply.blocks.length ? reply.blocks : [{ kind: "text", text: reply.text }];
  const quotes = blocks.filter((block) => block.kind === "quote");
  const unquoted = (citation: Citation) => quotes.every((quote) => quote.clause !== citation.clause);
  const sources = [...reply.citations, ...reply.suggestions].filter(unquoted);

  if (reply.relayed) return <small class="sent">{t("Sent to the bank's staff")}</small>;
  return (
    <div class={`reply ${reply.author}`} lang={reply.language}>
      {reply.author === "person" && (
        <p class="eyebrow">
          <Icon name="person" />
          {t("A person at {bank}", { bank: me.bank.name })}
          <time dateTime={reply.created_at}>{moment(reply.created_at)}</time>
        </p>
      )}
      {reply.notice && <p class="disclosure">{reply.notice}</p>}
      {blocks.map((block, at) => (
        <BlockView key={at} block={block} />
      ))}
      <Sources citations={sources} />
    </div>
  );
}

/** One for each section, however many of its clauses are cited. */
export function Sources({ citations }: { citations: readonly Citation[] }) {
  const labels = [...new Set(citations.map(sourceOf))];
  if (!labels.length) return null;
  return (
    <div class="sources">
      {labels.map((label) => (
        <Source key={label} clauses={citations.filter((one) => sourceOf(one) === label).map((one) => one.clause)}>
          {label}
        </Source>
      ))}
    </div>
  );
}

function BlockView({ block }: { block: Block }) {
  switch (block.kind) {
    case "text":
      return <p dir="auto">{block.text}</p>;
    case "quote":
      return (
        <figure class="quote">
          <blockquote dir="auto">
            <Linked text={block.text} links={block.links} />
          </blockquote>
          <figcaption>
            <Source clauses={[block.clause]}>{block.source}</Source>
            <PageLink url={block.url} />
          </figcaption>
        </figure>
      );
    case "table":
      return <Figures table={block} />;
    case "chart":
      return <Chart chart={block} />;
    case "link":
      return <Link link={block} />;
  }
}

function Figures({ table }: { table: Schema<"TableBlock"> }) {
  const align = (column: number) => (table.numeric[column] ? "figure" : undefined);
  const isLedger = table.numeric.filter(Boolean).length === 1 && table.columns.length <= 4;
  const whenNarrow = table.columns.length < 3 ? "" : isLedger ? "folds" : "folds labelled";
  return (
    <div class={`table card ${whenNarrow}`} tabIndex={0} role="group" aria-label={table.columns.join(", ")}>
      <table>
        <thead>
          <tr>
            {table.columns.map((name, column) =>
              name ? (
                <th key={column} scope="col" class={align(column)}>
                  {name}
                </th>
              ) : (
                <td key={column} />
              ),
            )}
          </tr>
        </thead>
        <tbody>
          {table.rows.map((row, at) => (
            <tr key={at}>
              {row.map((cell, column) => (
                <td key={column} class={align(column)} data-label={table.columns[column]}>
                  {cell.split("\n").map((line, below) => (below ? <small key={below}>{line}</small> : line))}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

function Link({ link }: { link: Schema<"LinkBlock"> }) {
  const { api } = useSession();
  if (!/^(https?:\/\/|mailto:|tel:|\/)/i.test(link.url)) return <p>{`${link.text}: ${link.url}`}</p>;
  const href = link.url.startsWith("/") ? api.server + link.url : link.url;
  const leavesPage = href.startsWith("http") && !href.startsWith(`${location.origin}/`);
  return (
    <p>
      <a class="button plain" href={href} target={leavesPage ? "_blank" : undefined} rel="noreferrer">
        {link.text}
        <Icon name="forward" />
      </a>
    </p>
  );
}
