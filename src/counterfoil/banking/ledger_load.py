"""Works out the edits that bring the ledger up to an export. It only reads, so it holds nobody up."""

from collections.abc import Callable, Iterator
from dataclasses import asdict
from datetime import date, datetime, timedelta

from sqlalchemy import Connection, Table, func, select

from counterfoil.banking import tables
from counterfoil.banking.account_load import AccountLoad
from counterfoil.banking.coverage import Coverage, stray_days
from counterfoil.banking.export import Export
from counterfoil.banking.reconciling import Gap
from counterfoil.banking.records import IN_USE
from counterfoil.banking.rows import rate_row
from counterfoil.banking.tally import Tally
from counterfoil.base.errors import Invalid
from counterfoil.base.periods import Period
from counterfoil.identity.scope import Bank
from counterfoil.storage.edits import Edits, Fields, news_in, stored_rows
from counterfoil.storage.spool import batches

_BATCH = 1000
_DAY = timedelta(days=1)


class LedgerLoad:
    def __init__(self, connection: Connection, bank: Bank, export: Export, tally: Tally, *, is_snapshot: bool) -> None:
        self._connection = connection
        self._bank = bank.id
        self._export = export
        self._tally = tally
        self._is_snapshot = is_snapshot

    def steps(self, now: datetime, progress: Callable[[int, int], None] | None = None) -> Iterator[Edits]:
        """Each is small, and leaves every account whole: its rows and gaps always add up to its balance."""
        history = self._connection.execute(select(tables.ledger_histories).filter_by(bank_id=self._bank)).first()
        known = Period(history.first_day, history.last_day) if history and history.first_day else None
        coverage = Coverage(self._connection, self._bank, self._export, known if self._is_snapshot else None)
        accounts = AccountLoad(self._connection, self._bank, self._export, known, self._tally, coverage)
        today = self._export.today
        shown_to = min(history.last_day or history.balances_on, today) if history and self._is_snapshot else today
        yield from accounts.steps(shown_to, progress)
        if not self._export.is_older or (self._export.extent == "changes" and not self._export.adds_only_rows):
            yield from self._cards()
        yield from self._dropped_cards()
        arrived = any(self._tally.changed[kind] or self._tally.removed[kind] for kind in _RECORDS)
        yield from self._merge(tables.branches, ("name", "city"), [asdict(row) for row in self._export.branches])
        yield from self._merge(tables.rates, ("date", "currency"), [rate_row(row) for row in self._export.rates])
        for kind, count in self._in_use():
            self._tally.stored[kind] = count

        stored, edits = history._asdict() if history else None, Edits()
        row = self._history(accounts, coverage, [Gap.read(each) for each in history.gaps] if history else [])
        if arrived or (self._export.covers and (not stored or news_in(row, stored))):
            row |= {"arrived_at": now, "balances_on": self._export.today}
        spelling = {"debit_leads": self._export.debit_leads, "date_order": self._export.date_order}
        row |= {name: shown for name, shown in spelling.items() if shown}
        if stored is None:
            edits.insert(tables.ledger_histories, {"balances_on": self._export.today, "gaps": []} | row)
        elif news := news_in(row, stored):
            edits.update(tables.ledger_histories, {}, news)
            self._tally.changed["history"] += not arrived and not news.keys() <= spelling.keys()
        if edits:
            yield edits

    def _cards(self) -> Iterator[Edits]:
        for batch in batches(self._export.cards, _BATCH):
            stored = {row["id"]: row for row in self._stored(tables.cards, "id", batch)}
            held = stored_rows(self._connection, tables.accounts, self._bank, "id", [r["account_id"] for r in batch])
            accounts, edits = {account["id"] for account in held}, Edits()
            for row in batch:
                if row["account_id"] not in accounts and row["account_id"] not in self._export.accounts:
                    raise Invalid(f"{row['id']} belongs to the account {row['account_id']}, which this bank lacks.")
                if (old := stored.get(row["id"])) is None:
                    made = {"status": row["imported_status"], "status_set_here": False, "revision": 1}
                    edits.insert(tables.cards, row | made)
                elif not (news := news_in(row, old)):
                    continue
                elif self._export.is_older:
                    self._tally.passed_over += 1
                    continue
                else:
                    _revise_card(edits, old, news)
                self._tally.changed["cards"] += 1
            if edits:
                yield edits

    def _dropped_cards(self) -> Iterator[Edits]:
        if not self._export.drops(self._export.lists_cards):
            return
        cards = tables.cards.c
        imported = cards.imported_status.is_not(None), cards.status != "cancelled"
        query = select(cards.id).where(cards.bank_id == self._bank, *imported).execution_options(yield_per=_BATCH)
        for batch in batches((id_ for id_ in self._connection.scalars(query) if id_ not in self._export.cards), _BATCH):
            edits = Edits()
            for id_ in batch:
                self._tally.remove("cards", id_)
                gone = {"status": "cancelled", "imported_status": "cancelled", "status_set_here": False}
                edits.update(tables.cards, {"id": id_}, gone, {"revision": 1})
            yield edits

    def _merge(self, table: Table, key: tuple[str, str], rows: list[Fields]) -> Iterator[Edits]:
        for batch in batches({(row[key[0]], row[key[1]]): row for row in rows}.values(), _BATCH):
            stored = {(row[key[0]], row[key[1]]): row for row in self._stored(table, key[0], batch)}
            edits = Edits()
            for row in batch:
                if (old := stored.get((row[key[0]], row[key[1]]))) is None:
                    edits.insert(table, row)
                elif not self._export.is_older and (news := news_in(row, old)):
                    edits.update(table, {name: row[name] for name in key}, news)
            if edits:
                self._tally.changed[table.name] += len(edits)
                yield edits

    def _history(self, accounts: AccountLoad, coverage: Coverage, stored: list[Gap]) -> Fields:
        night = accounts.night
        covers, known = night.covers or night.known, night.known
        if covers is None:
            return {}
        if known is None:
            strays = self._tally.stray_days = stray_days(self._export) if self._is_snapshot else None
            return {
                "first_day": covers.start,
                "last_day": covers.end,
                "gaps": [Gap(strays).written()] if strays else [],
            }
        # One back-dated row is no sign that the export has all the days since.
        reaches_back = (
            night.states_start or accounts.reaches_back or min(coverage.repeated, default=date.max) <= known.start
        )
        start = min(covers.start, known.start) if reaches_back or not self._is_snapshot else known.start
        gaps = coverage.of_bank(stored) if self._is_snapshot else []
        if self._is_snapshot and start <= covers.end < known.start - _DAY and start < known.start:
            gaps.append(Gap(Period(covers.end + _DAY, known.start - _DAY)))
        new = (gap.days for gap in gaps if not any(gap.days.overlap(old.days) == gap.days for old in stored))
        self._tally.missed_days = min(new, default=None)
        written = sorted(gap.written() for gap in gaps)
        return {"first_day": start, "last_day": max(covers.end, known.end), "gaps": written}

    def _in_use(self) -> Iterator[tuple[str, int]]:
        """Counted only where something is to be removed, since it reads the whole table."""
        gone = {tables.accounts: "closed", tables.cards: "cancelled", tables.transactions: "pending"}
        for table, status in gone.items():
            if self._tally.removed[table.name]:
                query = select(func.count()).where(table.c.bank_id == self._bank, table.c.status != status)
                yield table.name, self._connection.scalar(query) or 0

    def _stored(self, table: Table, column: str, rows: list[Fields]) -> list[Fields]:
        return stored_rows(self._connection, table, self._bank, column, list({row[column] for row in rows}))


_RECORDS = ("accounts", "transactions", "holds", "cards")


def _revise_card(edits: Edits, old: Fields, news: Fields) -> None:
    """What was set here gives way only to fresh news of a lock, a block or a cancellation; a block, to the last."""
    edits.update(tables.cards, {"id": old["id"]}, news, {"revision": 1})
    status, was, set_here = news.get("imported_status"), old["status"], old["status_set_here"]
    if old["blocked_here"] and status in IN_USE:
        status = "blocked"
    if status in (None, was) or (set_here and was == "cancelled"):
        return
    if status == "active" and set_here:
        if was != "blocked":
            return
        status = "locked"
    # A lock made here outlasts a block.
    is_locked_here = set_here and was in ("locked", "blocked") and status != "cancelled"
    unless_changed = {} if status == "cancelled" else {"status": was}
    values = {"status": status, "status_set_here": is_locked_here}
    edits.update(tables.cards, {"id": old["id"]} | unless_changed, values)
