import { useState } from "preact/hooks";
import { useAction, useGet } from "../api/hooks";
import type { Account, Schema } from "../api/types";
import { day, money } from "../base/format";
import { reader, t } from "../base/language";
import { useSession } from "../base/session";
import { ApprovalInChat } from "../chat/ApprovalCard";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Section } from "../ui/Page";
import { Noted, Records } from "../ui/Records";
import { Failure, Warnings } from "../ui/states";

type Schedule = Schema<"ScheduleView">;

export function ScheduledTransfers({ accounts, revision }: { accounts: readonly Account[]; revision?: number }) {
  const { api } = useSession();
  const schedules = useGet("/scheduled-transfers", {}, revision);
  const [cancellation, setCancellation] = useState<string>();
  const action = useAction();
  const items = schedules.value?.items ?? [];
  const running = items.filter(({ next_date }) => next_date);

  function nameOf(id: string): string {
    const account = accounts.find((each) => each.id === id);
    return account ? `${account.nickname ?? account.product} •• ${account.last4}` : t("Closed");
  }
  async function cancel({ id: schedule_id }: Schedule) {
    const body = { language: reader.language };
    setCancellation((await api.post("/scheduled-transfers/{schedule_id}/cancellation", { schedule_id, body })).id);
  }

  return (
    <>
      <Failure error={schedules.error} onRetry={schedules.reload} />
      {items.length > 0 && (
        <Section title={t("Scheduled transfers")}>
          <Warnings texts={items.flatMap((each) => aboutTheMissed(each, nameOf(each.to_account)))} />
          <Failure error={action.error} />
          {running.length > 0 && (
            <Records
              rows={running}
              columns={[
                [t("Amount"), howMuch],
                [t("From account"), (each) => nameOf(each.from_account)],
                [t("To account"), (each) => nameOf(each.to_account)],
                [t("How often"), (each) => <HowOften schedule={each} />],
                [t("Next date"), ({ next_date }) => next_date && day(next_date)],
                [
                  "",
                  (each) => (
                    <Button busy={action.busy} onClick={() => action.run(() => cancel(each))}>
                      {t("Cancel")}
                    </Button>
                  ),
                ],
              ]}
            />
          )}
        </Section>
      )}
      {cancellation && (
        <Dialog title={t("Scheduled transfers")} place="middle" onClose={() => setCancellation(undefined)}>
          <ApprovalInChat id={cancellation} turn={0} onDecided={schedules.reload} />
        </Dialog>
      )}
    </>
  );
}

function howMuch({ amount, currency, only_what_is_owed }: Schedule): string {
  return only_what_is_owed
    ? t("What is owed, up to {amount}", { amount: money(amount, currency) })
    : money(amount, currency);
}

function HowOften({ schedule: { repeat, last_date } }: { schedule: Schedule }) {
  const names = {
    once: t("Once"),
    weekly: t("Every week"),
    fortnightly: t("Every two weeks"),
    monthly: t("Every month"),
  };
  return <Noted note={last_date && t("Until {date}", { date: day(last_date) })}>{names[repeat]}</Noted>;
}

function aboutTheMissed({ missed, amount, currency, next_date }: Schedule, account: string): string[] {
  if (!missed) return [];
  const why: Record<string, string> = {
    funds: t("There wasn't enough money available."),
    limit: t("It is over the limit for one transfer."),
    closed: t("One of its accounts is closed."),
  };
  const facts = { amount: money(amount, currency), account, date: day(missed.date) };
  const sentences = [
    t("The transfer of {amount} to {account} for {date} was not made.", facts),
    why[missed.reason],
    !next_date && t("No more will be made."),
  ];
  return [sentences.filter(Boolean).join(" ")];
}
