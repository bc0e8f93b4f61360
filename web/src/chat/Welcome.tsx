import type { Me } from "../api/types";
import { t } from "../base/language";
import { may, useSession } from "../base/session";
import { Icon } from "../ui/Icon";

export function Welcome({ onAsk }: { onAsk: (question: string) => void }) {
  const { me } = useSession();
  return (
    <div class="welcome">
      {me.role !== "visitor" && <p class="eyebrow">{t("Hello, {name}", { name: me.name })}</p>}
      <h2>{t("How can we help?")}</h2>
      <p>{t("Every answer comes from the bank's own documents and records, and shows its source.")}</p>
      <ul class="starters">
        {startersFor(me).map((question) => (
          <li key={question}>
            <button type="button" onClick={() => onAsk(question)}>
              {question}
              <Icon name="forward" />
            </button>
          </li>
        ))}
      </ul>
    </div>
  );
}

function startersFor(me: Me): string[] {
  if (may(me, "read_own_accounts")) {
    return [
      t("Will I be charged a monthly fee this month?"),
      t("What did I spend last month, by category?"),
      t("Move money between my accounts"),
      t("Show my recent transactions"),
    ];
  }
  if (may(me, "read_records")) {
    return [
      t("What can you do?"),
      t("How many cards are locked?"),
      t("Which cards expire next month?"),
      t("Declines by reason this week"),
    ];
  }
  return [t("What can you do?"), t("What is the overdraft fee?"), t("Where is my nearest branch?")];
}
