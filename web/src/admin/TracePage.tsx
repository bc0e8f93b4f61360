import { useGet } from "../api/hooks";
import type { Receipt, Schema } from "../api/types";
import { count, duration, inWords, pairs } from "../base/format";
import { t } from "../base/language";
import { useSession } from "../base/session";
import { Question, ReplyBody } from "../chat/Messages";
import { ReceiptView } from "../chat/ReceiptView";
import { Download } from "../ui/Download";
import { Facts } from "../ui/Facts";
import { Page, Section } from "../ui/Page";
import { Loaded } from "../ui/states";
import { KeepCase } from "./KeptCases";
import { dispositionNames } from "./names";

export function TracePage({ reply }: { reply: string }) {
  const { api } = useSession();
  const trace = useGet("/traces/{reply}", { reply });
  return (
    <Page
      title={t("Reply {reference}", { reference: trace.value?.reference ?? reply })}
      back={{ href: "/traces", name: t("Traces") }}
      actions={
        <>
          {trace.value?.question && <KeepCase trace={trace.value} />}
          <Download file={`receipt-${reply}.json`} from={() => api.request("get", "/traces/{reply}/signed", { reply })}>
            {t("Signed receipt")}
          </Download>
        </>
      }
    >
      <Loaded from={trace}>
        {(trace) => (
          <div class="columns even">
            <div class="stack">
              <Section title={t("What was said")}>
                <div class="card padded turn">
                  {trace.question !== null && <Question text={trace.question} />}
                  <ReplyBody reply={trace.reply} />
                </div>
              </Section>
              {trace.receipt && <ReceiptView reply={trace.reply} receipt={trace.receipt} />}
            </div>
            <Section title={t("Step by step")}>
              {trace.receipt && <Steps steps={trace.receipt.steps} />}
              <Particulars trace={trace} />
            </Section>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

function Steps({ steps }: { steps: Receipt["steps"] }) {
  const before = (at: number) => steps.slice(0, at).reduce((total, step) => total + step.milliseconds, 0);
  const percent = (milliseconds: number) => `${(100 * milliseconds) / (before(steps.length) || 1)}%`;
  return (
    <ol class="steps card padded">
      {steps.map(({ name, milliseconds }, at) => (
        <li key={at}>
          {inWords(name)}
          <div>
            <div class="bar" style={{ marginInlineStart: percent(before(at)), width: percent(milliseconds) }} />
          </div>
          <span class="figure">{duration(milliseconds)}</span>
        </li>
      ))}
    </ol>
  );
}

function Particulars({ trace }: { trace: Schema<"Trace"> }) {
  const { receipt, helpful } = trace;
  const listed = (names?: string[]) => names?.map(inWords).join(", ");
  return (
    <div class="card padded">
      <Facts
        lines={[
          [t("Asked by"), trace.user_name ?? t("Visitor")],
          [t("Outcome"), dispositionNames()[trace.disposition]],
          [t("Route"), inWords(trace.route)],
          [t("Skills"), listed(receipt?.skills)],
          [t("Confidence"), receipt?.confidence && count(receipt.confidence, { style: "percent" })],
          [t("Tools"), listed(receipt?.tools)],
          [t("Verdict"), inWords(receipt?.verdict ?? "")],
          [t("Engine"), inWords(receipt?.engine ?? "")],
          ...(receipt?.model_use ?? []).map(({ purpose, ...use }): [string, string] => [inWords(purpose), pairs(use)]),
          ...(receipt?.events ?? []).map(({ kind, details }): [string, string] => [
            inWords(kind),
            pairs(details) || "—",
          ]),
          [t("Thumbs"), helpful !== null && (helpful ? t("Helpful") : t("Not helpful"))],
          [t("Reason"), trace.feedback_reason],
          [t("Release"), receipt?.release],
        ]}
      />
    </div>
  );
}
