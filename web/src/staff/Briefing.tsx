import type { Exchange, Schema } from "../api/types";
import { t } from "../base/language";
import { standingOf } from "../chat/ApprovalCard";
import { detailsOf } from "../chat/cases";
import { Badge, type Tone } from "../ui/states";

type File = Schema<"CaseFile">;

const MOST = 8;

/** What the customer said and what has been tried, so that nobody asks them to start again. */
export function Briefing({ file }: { file: File }) {
  const attempts = file.transcript.flatMap((exchange) => attemptIn(exchange, file));
  const tried = [...new Map(attempts.map((each) => [each.key, each])).values()].slice(-MOST);
  return (
    <div class="card padded stack tight">
      <h2 class="eyebrow">{file.kind === "request" ? t("What was asked for") : t("In the customer's words")}</h2>
      <p class="details" dir="auto">
        {detailsOf(file)}
      </p>
      {tried.length > 0 && (
        <>
          <h2 class="eyebrow">{t("Already tried")}</h2>
          <ul class="stack tight">
            {tried.map(({ key, what, ending: [tone, name] }) => (
              <li key={key} class="spread">
                <span dir="auto">{what}</span>
                <Badge tone={tone}>{name}</Badge>
              </li>
            ))}
          </ul>
        </>
      )}
    </div>
  );
}

function attemptIn({ question, reply }: Exchange, { proposals }: File) {
  const proposal = proposals.find(({ id }) => id === reply.approval?.id);
  if (proposal) {
    const [tone, name] = standingOf(proposal, t("Not approved yet"));
    return [{ key: proposal.id, what: proposal.title, ending: [tone, name] as [Tone, string] }];
  }
  const unanswered: [Tone, string] = ["warning", t("Not answered")];
  const endings: Partial<Record<Schema<"Disposition">, [Tone, string]>> = {
    answered: ["plain", t("Answered")],
    not_found: unanswered,
    out_of_scope: unanswered,
    unavailable: unanswered,
    sign_in_required: unanswered,
    refused: ["bad", t("Refused")],
  };
  const ending = endings[reply.disposition];
  const isTalk = reply.route === "smalltalk" || reply.route === "human";
  return question && ending && !isTalk ? [{ key: question, what: `“${question}”`, ending }] : [];
}
