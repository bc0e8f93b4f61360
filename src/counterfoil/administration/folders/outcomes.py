"""Words for what comparing an export with the stored records has shown."""

from collections.abc import Mapping

from counterfoil.administration.folders.faults import Findings
from counterfoil.banking.tally import Tally
from counterfoil.base.errors import Conflict
from counterfoil.base.periods import Period

FATES = {
    "customers": "disabled",
    "users": "replaced by another person at their address",
    "accounts": "closed",
    "cards": "cancelled",
    "transactions": "withdrawn",
    "holds": "lapsed",
    "services": "removed",
}
_ERASED = (
    "This row is of a customer who was erased, and like any other such was left out. "
    "If they are a customer again, add them with `counterfoil user add`, and the next export brings their records."
)
REPEATED = (
    "These records were imported before, and are older than another export or an erasure, so none was taken again. "
    "If they are what the core says now, import them with --latest."
)


class SweepingRemoval(Conflict):
    def __init__(self, tally: Tally) -> None:
        losses = (
            f"{tally.removed[kind]:,} of {tally.stored[kind]:,} {kind} would be {FATES[kind]} ({_first(tally, kind)})"
            for kind in tally.sweeping
        )
        self.summary = f"The export may have been cut short: {'; '.join(losses)}."
        super().__init__(f"{self.summary} Nothing was imported. If it is right, import it with --allow-removals.")


def refuse_unexplained_silence(tally: Tally, files: Mapping[str, str], findings: Findings) -> None:
    for kind, table in (("customers", "users"), ("accounts", "accounts"), ("cards", "cards")):
        if count := tally.removed[kind]:
            cause = (
                f"It leaves out {count:,} of the stored {kind} ({_first(tally, kind)}). Say what that means under "
                f'[csv] in bank.toml: with export = "complete" they are {FATES[kind]}, '
                'and with export = "changes" they stay as they are.'
            )
            findings.fault(files[table], None, cause)
    findings.refuse_if_faulty()


def warn_of(tally: Tally, files: Mapping[str, str], findings: Findings) -> None:
    accounts, transactions = files["accounts"], files["transactions"]
    if count := tally.removed["users"]:
        cause = (
            f"Addresses with another name or birth date go to new users ({count:,}: {_first(tally, 'users')}). "
            "To keep a user through a change of name, give customer ids, or run `counterfoil user rename` first."
        )
        findings.warn(files["users"], None, cause)
    for each in tally.first_mismatches:
        cause = (
            f"The balance of {each.account} is {abs(each.amount)} {'more' if each.amount.minor > 0 else 'less'} than "
            f"its rows add up to. It stands as stated, with a gap for {_days(each.days)}. Import those days to fill it."
        )
        findings.warn(accounts, None, cause)
    if more := tally.mismatches - len(tally.first_mismatches):
        findings.warn(accounts, None, f"The rows of {more:,} more accounts don't add up either. Was a night missed?")
    if tally.mended:
        findings.warn(accounts, None, f"Balances that an earlier release miscounted were mended: {tally.mended:,}.")
    if tally.unsure_statements:
        cause = (
            f"Statement balances that may be owed or in credit are not told ({tally.unsure_statements:,}). "
            'Say how one that is owed is written, with owed = "positive" or "negative" under [csv.accounts].'
        )
        findings.warn(accounts, None, cause)
    if tally.missed_days:
        cause = (
            f"An export of {_days(tally.missed_days)} is missing, so that is a gap. Import it, with --days FIRST LAST."
        )
        findings.warn(transactions, None, cause)
    if tally.unproven_days and tally.unproven_accounts:
        cause = (
            f"Nothing shows that no row of {_days(tally.unproven_days)} is missing, so that is a gap for the accounts "
            f"with no new balance ({tally.unproven_accounts:,}). Export every account's balance, or repeat the last "
            "export's last day, or state each export's whole days with --days FIRST LAST."
        )
        findings.warn(transactions, None, cause)
    if tally.stray_days:
        cause = (
            f"The few rows of {_days(tally.stray_days)} look back-dated, so those days are a gap. If the export has "
            f"every row of them, import it again with history_from = {tally.stray_days.start} under [csv]."
        )
        findings.warn(transactions, None, cause)
    if tally.later_days:
        cause = (
            f"It is older than the stored records, so the rows of {_days(tally.later_days)} stay and still count, "
            "and so does what later exports said. "
            "If it is the latest export, state its days with --days FIRST LAST."
        )
        findings.warn(transactions, None, cause)
    if tally.is_behind:
        cause = (
            "Its balances or its files' times show it to be older than the stored records, so only its posted rows "
            "were added. If it is what the core says now, import it with --latest."
        )
        findings.warn(accounts, None, cause)
    if tally.passed_over:
        cause = (
            f"People and cards that this older export describes otherwise stay as they are ({tally.passed_over:,}). "
            "If its night was missed, list them in the next export."
        )
        findings.warn(transactions, None, cause)


def warn_of_erased(first_lines: Mapping[str, int], findings: Findings) -> None:
    for file, line in first_lines.items():
        findings.warn(file, line, _ERASED)


def _first(tally: Tally, kind: str) -> str:
    return ", ".join(tally.first_removed[kind][:3]) + (", ..." if tally.removed[kind] > 3 else "")


def _days(days: Period) -> str:
    return str(days.start) if days.start == days.end else f"{days.start} to {days.end}"
