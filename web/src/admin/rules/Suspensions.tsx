import type { Schema } from "../../api/types";
import { day, forAReader } from "../../base/format";
import { t } from "../../base/language";
import { useSession } from "../../base/session";
import { addressOf } from "../../shell/router";
import { Confirm } from "../../ui/Confirm";
import { Facts } from "../../ui/Facts";
import { Notice } from "../../ui/states";
import { feeOf, waiverOf } from "./facts";

/** Each present or coming time in which a rule gives no verdict, with the ways out: a new rule, or confirming it. */
export function Suspensions({ rules = [], onChange }: { rules?: Schema<"RuleStanding">[]; onChange: () => void }) {
  const { api, me } = useSession();
  const confirm = (rule_id: string, version: number) =>
    api.post("/rules/{rule_id}/confirm", { rule_id, body: { version } }).then(onChange);

  const notices = rules.flatMap(({ id, rule, suspensions }) =>
    suspensions
      .filter(({ until }) => !until || until > me.today)
      .map(({ since, reason, version, passages, can_confirm }) => (
        <Notice
          key={id + since}
          tone="warning"
          action={
            <div class="row">
              <a class="button plain" href={addressOf("/rules", { rule: id, from: since })}>
                {t("New rule from {date}", { date: day(since) })}
              </a>
              {can_confirm && version && (
                <Confirm
                  name={t("Confirm")}
                  title={t("Do the new words still mean this rule?")}
                  look="plain"
                  harmless
                  onConfirm={() => confirm(id, version.number)}
                >
                  <Facts
                    lines={[
                      [t("Fee"), feeOf(rule, me.bank)],
                      [t("Waived if"), waiverOf(rule, me.bank)],
                    ]}
                  />
                  {passages.map(({ clause, quote }) => (
                    <figure class="quote" key={clause}>
                      <blockquote>{quote}</blockquote>
                    </figure>
                  ))}
                </Confirm>
              )}
            </div>
          }
        >
          {t("The rule for {product} gives no verdict from {date}.", { product: rule.product, date: day(since) })}{" "}
          {forAReader(reason)}
        </Notice>
      )),
  );
  return notices.length ? <div class="stack tight">{notices}</div> : null;
}
