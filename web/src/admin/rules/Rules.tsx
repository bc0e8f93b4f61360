import { useGet } from "../../api/hooks";
import type { Schema } from "../../api/types";
import { day } from "../../base/format";
import { t } from "../../base/language";
import { useSession } from "../../base/session";
import { VersionBadge } from "../../chat/Source";
import { addressOf, navigate, useAddress } from "../../shell/router";
import { Confirm } from "../../ui/Confirm";
import { Icon } from "../../ui/Icon";
import { Page } from "../../ui/Page";
import { Noted, Records } from "../../ui/Records";
import { Badge, Empty, Loaded } from "../../ui/states";
import { feeOf, waiverOf } from "./facts";
import { RuleEditor } from "./RuleEditor";
import { Suspensions } from "./Suspensions";

export function Rules() {
  const rules = useGet("/rules");
  const { me } = useSession();
  const { rule: editing, from } = Object.fromEntries(useAddress().searchParams);

  function onSaved() {
    rules.reload();
    navigate("/rules");
  }

  if (editing) {
    return (
      <Page title={t("Fee rule")} back={{ href: "/rules", name: t("Fee rules") }}>
        <Loaded from={rules}>
          {({ items, products, revision }) => {
            const { rule: saved, status } = items.find(({ id }) => id === editing) ?? {};
            if (!saved && editing !== "new")
              return <Empty>{t("This rule has been changed or withdrawn. Open it again from the list.")}</Empty>;
            const starts = from ?? ((status === "upcoming" && saved?.effective) || me.today);
            return <RuleEditor key={editing} from={starts} {...{ saved, products, revision, onSaved }} />;
          }}
        </Loaded>
      </Page>
    );
  }
  return (
    <Page
      title={t("Fee rules")}
      lead={t("A rule lets code decide whether a customer pays a fee. It holds only while its clause says the same.")}
      actions={
        <a class="button primary" href="/rules?rule=new">
          <Icon name="plus" />
          {t("New rule")}
        </a>
      }
    >
      <Suspensions rules={rules.value?.items} onChange={rules.reload} />
      <Loaded from={rules}>{({ items }) => <RuleList rules={items} onChange={rules.reload} />}</Loaded>
    </Page>
  );
}

function RuleList({ rules, onChange }: { rules: Schema<"RuleStanding">[]; onChange: () => void }) {
  const { api, me } = useSession();
  const withdraw = (rule_id: string) => api.post("/rules/{rule_id}/withdraw", { rule_id }).then(onChange);
  return (
    <Records
      rows={rules}
      empty={t("No rules yet. Without one, the assistant quotes the clause and gives no verdict.")}
      columns={[
        [
          t("Product"),
          ({ id, rule }) => (
            <Noted note={rule.effective && `${t("From")} ${day(rule.effective)}`}>
              <a href={addressOf("/rules", { rule: id })}>{rule.product}</a>
            </Noted>
          ),
        ],
        [t("Fee"), ({ rule }) => feeOf(rule, me.bank)],
        [t("Waived if"), ({ rule }) => waiverOf(rule, me.bank)],
        [
          t("Status"),
          ({ suspended, status }) =>
            suspended ? <Badge tone="bad">{t("Suspended")}</Badge> : <VersionBadge status={status} />,
        ],
        [
          "",
          ({ id, status }) =>
            status !== "withdrawn" && (
              <Confirm name={t("Withdraw")} title={t("Withdraw this rule?")} onConfirm={() => withdraw(id)}>
                <p>
                  {t(
                    "It gives no verdict any more, not even for past days. To change a fee from a date, add a rule instead.",
                  )}
                </p>
              </Confirm>
            ),
        ],
      ]}
    />
  );
}
