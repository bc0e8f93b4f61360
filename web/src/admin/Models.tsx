import type { Schema } from "../api/types";
import { forAReader, inWords } from "../base/format";
import { t } from "../base/language";
import { addressOf } from "../shell/router";
import { Facts } from "../ui/Facts";
import { Noted, Records, When } from "../ui/Records";
import { Badge, type Tone } from "../ui/states";

export function Models({ model }: { model: Schema<"ModelState"> }) {
  const { state, provider, models, tiers, daily_budget, spent_today, setbacks } = model;
  const states: Record<typeof state, [Tone, string]> = {
    off: ["plain", t("Off")],
    on: ["good", t("On")],
    resting: ["bad", t("Resting after faults")],
    budget_spent: ["warning", t("Today's budget is spent")],
  };
  const [tone, name] = states[state];
  const routesOf = (size: string) => Object.entries(tiers).flatMap(([route, tier]) => (tier === size ? route : []));

  return (
    <>
      <div class="card padded stack">
        <div class="spread">
          <h3>{state === "off" ? t("No language model") : provider}</h3>
          <Badge tone={tone}>{name}</Badge>
        </div>
        {state !== "on" && <p>{t("The embedded engine writes every reply.")}</p>}
        {state !== "off" && (
          <Facts
            lines={[
              ...models.map(({ size, name }): [string, string] => [
                `${name} (${size})`,
                routesOf(size).map(inWords).join(", ") || "—",
              ]),
              [t("Spent today"), spent_today],
              [t("Daily budget"), daily_budget],
            ]}
          />
        )}
      </div>
      {setbacks.length > 0 && (
        <Records
          rows={setbacks}
          columns={[
            [
              t("Recent faults"),
              (row) => (
                <Noted note={row.detail ? forAReader(row.detail) : inWords(row.cause ?? "")}>{inWords(row.kind)}</Noted>
              ),
            ],
            [t("Reference"), ({ reference }) => <a href={addressOf("/traces", { reply: reference })}>{reference}</a>],
            [t("When"), (row) => <When at={row.at} />],
          ]}
        />
      )}
    </>
  );
}
