import { useEffect, useState } from "preact/hooks";
import { useLoad } from "../../api/hooks";
import type { Schema } from "../../api/types";
import { day, forAReader, money } from "../../base/format";
import { t } from "../../base/language";
import { useSession } from "../../base/session";
import { DocumentText } from "../../chat/DocumentText";
import { Button } from "../../ui/Button";
import { Section } from "../../ui/Page";
import { Noted, Records } from "../../ui/Records";
import { Badge, Loaded, Notice } from "../../ui/states";
import { describe, factNames, type Rule } from "./facts";

export function RuleCheck({ rule, onStart }: { rule: Rule; onStart: (date: string) => void }) {
  const { api } = useSession();
  const check = useLoad(useSettled(JSON.stringify(rule)), async () => {
    const check = await api.post("/rules/check", { body: rule });
    return { ...check, tried: check.fault ? null : (await api.post("/rules/try", { body: rule })).items };
  });

  if (check.error) return <Notice tone="bad">{check.error.message}</Notice>;
  return (
    <Loaded from={check}>
      {({ fault, figures, clauses, version, starts, fits_from, tried }) => (
        <>
          <Notice
            tone={fault ? "bad" : "good"}
            action={
              fits_from && (
                <Button onClick={() => onStart(fits_from)}>{t("Start on {date}", { date: day(fits_from) })}</Button>
              )
            }
          >
            {fault ? forAReader(fault) : t("Every figure stands in the section.")}
          </Notice>
          {starts && rule.effective && starts > rule.effective && (
            <Notice tone="warning">
              {t("It will start on {date}, since another rule judged the days before.", { date: day(starts) })}
            </Notice>
          )}
          {figures.length > 0 && <Figures figures={figures} />}
          {version && clauses.length > 0 && (
            <div class="card padded stack tight">
              <small>{`${version.title} · ${t("From")} ${day(version.effective)}`}</small>
              <DocumentText clauses={clauses} marked={figures.flatMap((figure) => figure.clauses)} />
            </div>
          )}
          {tried && <Accounts rule={rule} tried={tried} />}
        </>
      )}
    </Loaded>
  );
}

function Figures({ figures }: { figures: Schema<"RuleFigure">[] }) {
  const names: Record<string, string> = { fee: t("Fee"), first_free: t("Free in each period"), ...factNames() };
  return (
    <Records
      rows={figures}
      columns={[
        [
          t("Figure"),
          ({ name, value, words }) => <Noted note={words && `“${words}”`}>{`${names[name]}: ${value}`}</Noted>,
        ],
        [
          t("In the section"),
          ({ clauses, is_misplaced }) =>
            clauses.length && !is_misplaced ? (
              <Badge tone="good">{t("Found")}</Badge>
            ) : (
              <Badge tone="bad">{is_misplaced ? t("Stands for something else") : t("Not found")}</Badge>
            ),
        ],
      ]}
    />
  );
}

function Accounts({ rule, tried }: { rule: Rule; tried: Schema<"TriedAccount">[] }) {
  const { bank } = useSession().me;
  function told({ verdict, will_be_charged }: Schema<"TriedAccount">): string {
    if (will_be_charged) return t("Will be charged {fee}", { fee: money(rule.fee, bank.currency) });
    const names = { waived: t("Waived"), on_track: t("On track to avoid it"), not_met: t("Meets no listed waiver") };
    return verdict ? names[verdict] : t("The records can't tell");
  }
  return (
    <Section title={t("What it would tell real accounts")}>
      <small>{t("Going by their records for the present period.")}</small>
      <Records
        rows={tried}
        empty={t("No open account of this product is stored here to try it on.")}
        columns={[
          [t("Account"), ({ last4 }) => `••${last4}`],
          [
            t("Verdict"),
            (account) => (
              <Noted note={account.met.map((one) => describe(one, bank)).join(" · ")}>{told(account)}</Noted>
            ),
          ],
        ]}
      />
    </Section>
  );
}

/** The text, once typing has paused. */
function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), 400);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
