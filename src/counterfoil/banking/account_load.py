"""The edits for an export's accounts, each with its holders, its transactions and its balance."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from itertools import accumulate, islice

from sqlalchemy import Connection, bindparam, select

from counterfoil.banking.coverage import Coverage
from counterfoil.banking.export import Export, NewAccount
from counterfoil.banking.instalments import Instalments, RowEdit
from counterfoil.banking.reconciling import Books, Gap, Night, Posting, Squared, by_day, square
from counterfoil.banking.rows import minor_of
from counterfoil.banking.statements import LONGEST_CYCLE, owed_on_statement
from counterfoil.banking.tables import (
    HAS_GAPS,
    IS_IMPORTED,
    IS_PENDING,
    account_owners,
    accounts,
    transactions,
)
from counterfoil.banking.tally import Mismatch, Tally
from counterfoil.base.errors import Invalid
from counterfoil.base.money import Money
from counterfoil.base.periods import Period
from counterfoil.storage.edits import Edits, Fields, news_in, stored_rows
from counterfoil.storage.spool import Spool, batches

_BATCH = 1000
_DAY = timedelta(days=1)
_ROWS = transactions.c
_OF_BANK = _ROWS.bank_id == bindparam("bank")
_POSTINGS = select(_ROWS.account_id, _ROWS.id, _ROWS.date, _ROWS.amount, _ROWS.status).where(_OF_BANK, IS_IMPORTED)
_OF_ACCOUNTS = _POSTINGS.where(_ROWS.account_id.in_(bindparam("ids")))
_OWED = ("credit_limit", "payment_due", "payment_amount", "statement_balance", "payoff")


@dataclass
class _Work:
    id: str
    listed: NewAccount | None
    rows: list[Fields]
    """Its first batch."""
    more_rows: Iterator[Fields]
    stored: Fields | None = None
    owners: set[str] = field(default_factory=set)
    left_out: list[Posting] = field(default_factory=list)
    lapsed: list[str] = field(default_factory=list)
    later: Spool[RowEdit] | None = None
    """What would make its step too long."""
    made: int = 0
    has_a_figure: bool = False
    """Whether the export states a balance of its own time, against which the rows were checked."""

    def edit(self, edits: Edits, row: RowEdit, *, may_wait: bool = True) -> None:
        if may_wait and self.made >= _BATCH:
            self.later = self.later or Spool()
            self.later.add(row.id, row)
        else:
            row.add_to(edits)
            self.made += 1


class AccountLoad:
    def __init__(
        self,
        connection: Connection,
        bank_id: str,
        export: Export,
        known: Period | None,
        tally: Tally,
        coverage: Coverage,
    ) -> None:
        self._connection = connection
        self._bank = bank_id
        self._export = export
        self._tally = tally
        self._coverage = coverage
        self._touched = Spool[str]()
        self._dropped = Spool[str]()
        self._moved_away = Spool[int]()
        """Posted rows that the export gives to another account, grouped by the one that had them."""
        self.night = Night(
            today=export.today,
            covers=export.covers,
            known=known,
            is_complete=export.extent == "complete" and not export.is_behind,
            states_start=export.history_from is not None,
            states_end=export.history_to is not None,
        )
        self._has_fresh_figures = self.reaches_back = False
        is_later = export.covers and not (known and export.covers.end <= known.end)
        self._may_be_behind = not (is_later or export.is_latest)
        self._behind_by = 0
        """How many more of the figures that moved went back to an earlier balance than didn't."""
        if known and (self.night.is_older or (self.night.ends_early and export.predates_an_erasure)):
            tally.later_days = Period(self.night.end + _DAY, known.end)

    def steps(self, shown_to: date, progress: Callable[[int, int], None] | None) -> Iterator[Edits]:
        self._survey_accounts()
        self._survey_rows()
        done = 0
        for batch in self._batches():
            edits, stored = Edits(), self._read(batch)
            gaps = {work.id: self._load(work, stored, edits) for work in batch}
            large = [Instalments(work.id, gaps[work.id], work.later, shown_to) for work in batch if work.later]
            for each in large:
                each.begin(edits)
            done += len(batch)
            if progress:
                progress(done, len(self._touched))
            if edits:
                yield edits
            for each in large:
                yield from each.steps(_BATCH)
        yield from self._unmentioned()
        self._tally.unproven_days = self._coverage.unspanned
        self._tally.is_behind = self._export.is_behind or (
            self._may_be_behind
            and not self._tally.later_days
            and (self._behind_by > 0 or self._export.is_written_earlier)
        )

    def _unmentioned(self) -> Iterator[Edits]:
        """That an export says nothing of an account doesn't show that a lost one didn't."""
        query = select(accounts.c.id, accounts.c.gaps).filter_by(bank_id=self._bank, status="active")
        query = query if self._coverage.unspanned else query.where(HAS_GAPS)
        for batch in self._connection.execute(query.execution_options(yield_per=_BATCH)).partitions():
            edits = Edits()
            for id_, stored in (row for row in batch if row.id not in self._touched):
                if (gaps := [gap.written() for gap in self._unproven([*map(Gap.read, stored)])]) != stored:
                    edits.update(accounts, {"id": id_}, {"gaps": gaps})
                    self._tally.changed["history"] = 1
            if edits:
                yield edits

    def _unproven(self, gaps: Sequence[Gap]) -> list[Gap]:
        self._tally.unproven_accounts += self._coverage.unspanned is not None
        return self._coverage.of_account(gaps)

    def _survey_accounts(self) -> None:
        """A file whose opening balances are all as before may be an old copy, left beside the night's new rows."""
        export, night = self._export, self.night
        for account in export.accounts:
            self._touched.add(account.id, account.id)
            self._has_fresh_figures |= account.balance is not None
        if night.states_start and night.covers and night.known:
            self._has_fresh_figures |= bool(export.accounts) and night.covers.start > night.known.end + _DAY
        if not (export.accounts or export.lists_accounts):
            return
        query = select(*accounts.c["id", "status", "stated_opening", "stated_on"]).filter_by(bank_id=self._bank)
        for row in self._connection.execute(query.execution_options(yield_per=_BATCH)):
            if listed := export.accounts.get(row.id):
                self._has_fresh_figures |= row.stated_on is None or listed.row()["stated_opening"] != row.stated_opening
            elif export.drops(export.lists_accounts) and row.status == "active":
                self._touched.add(row.id, row.id)
                self._dropped.add(row.id, row.id)

    def _survey_rows(self) -> None:
        query = _POSTINGS.where(_ROWS.id.in_(bindparam("ids")))
        for batch in map(dict, batches(self._export.transactions.groups_by_key(), _BATCH)):
            for account in dict.fromkeys(batch.values()):
                self._touched.add(account, account)
            for row in self._connection.execute(query, {"bank": self._bank, "ids": list(batch)}).all():
                if row.status != "posted":
                    continue
                self._coverage.repeated[row.date] += 1
                if row.account_id != batch[row.id]:
                    self._moved_away.add(row.id, row.amount, row.account_id)
                    self._touched.add(row.account_id, row.account_id)

    def _batches(self) -> Iterator[list[_Work]]:
        batch: list[_Work] = []
        size = 0
        for id_ in self._touched:
            rows = self._export.transactions_of(id_)
            batch.append(_Work(id_, self._export.accounts.get(id_), list(islice(rows, _BATCH)), rows))
            size += 3 + len(batch[-1].rows)
            if size >= _BATCH:
                yield batch
                batch, size = [], 0
        if batch:
            yield batch

    def _read(self, batch: list[_Work]) -> dict[str, Fields]:
        """Fills in what is stored of these accounts, and gives the stored forms of their first listed rows."""
        works, night = {work.id: work for work in batch}, self.night
        for row in stored_rows(self._connection, accounts, self._bank, "id", list(works)):
            works[row["id"]].stored = row
        for row in stored_rows(self._connection, account_owners, self._bank, "account_id", list(works)):
            works[row["account_id"]].owners.add(row["customer_id"])
        stored = self._stored_forms([row for work in batch for row in work.rows])
        these = {"bank": self._bank, "ids": list(works)}
        since = night.covers.start if night.covers else night.end + _DAY
        recent = _OF_ACCOUNTS.where(_ROWS.date >= since, _ROWS.status == "posted")
        staying: defaultdict[str, Counter[date]] = defaultdict(Counter)
        for each in self._connection.execute(recent.execution_options(yield_per=_BATCH), these):
            if each.id in stored or each.id in self._export.transactions:
                continue
            if night.is_complete and each.date <= night.end:
                works[each.account_id].left_out.append(Posting(each.id, each.date, each.amount))
            else:
                staying[each.account_id][each.date] += each.amount
        for id_, sums in staying.items():
            works[id_].left_out += by_day(sums)
        for each in self._connection.execute(_OF_ACCOUNTS.where(IS_PENDING), these).all():
            if each.id not in self._export.transactions:
                works[each.account_id].lapsed.append(each.id)
        return stored

    def _stored_forms(self, rows: list[Fields]) -> dict[str, Fields]:
        ids = [row["id"] for row in rows]
        return {row["id"]: row for row in stored_rows(self._connection, transactions, self._bank, "id", ids)}

    def _with_stored_forms(self, work: _Work, stored: dict[str, Fields]) -> Iterator[tuple[Fields, Fields | None]]:
        yield from ((row, stored.get(row["id"])) for row in work.rows)
        for rows in batches(work.more_rows, _BATCH):
            stored = self._stored_forms(rows)
            yield from ((row, stored.get(row["id"])) for row in rows)

    def _load(self, work: _Work, stored: dict[str, Fields], edits: Edits) -> Sequence[Gap]:
        if not (work.stored or work.listed):
            raise Invalid(f"{work.rows[0]['id']} belongs to the account {work.id}, which this bank doesn't have.")
        if self._export.adds_only_rows and not work.stored:
            return ()
        row = work.listed.row() if work.listed else {}
        currency = (work.stored or row)["currency"]
        if row and row["currency"] != currency:
            raise Invalid(f"Account {work.id} is kept in {currency}, and its currency can't be changed.")
        if is_superseded := self._is_superseded(work):
            row, work.lapsed = {}, []
        before = self._tally.changed["transactions"] + self._tally.removed["transactions"]
        books = self._load_rows(work, stored, currency, edits)
        is_dropped = bool(self._dropped) and work.id in self._dropped
        squared = (
            self._closed(work.stored, books) if work.stored and is_dropped else self._squared(work, books, currency)
        )
        squared = replace(squared, gaps=self._gaps(work, books, squared))
        for posting in squared.withdrawn:
            self._tally.remove("transactions", posting.id)
            work.edit(edits, RowEdit("delete", posting.id, {}, [(posting.date, -posting.amount)]))
        for hold in work.lapsed if work.listed or work.rows or is_dropped else ():
            self._tally.remove("holds", hold)
            edits.delete(transactions, {"id": hold})

        row |= self._statement(work.listed, books, squared) if row and work.listed else {}
        row |= {"imported_total": squared.total, "gaps": [gap.written() for gap in squared.gaps]}
        if is_dropped:
            self._tally.remove("accounts", work.id)
            row |= {"status": "closed", "stated_opening": None, **dict.fromkeys(_OWED)}
        elif work.listed:
            row["stated_on"] = max(self.night.end, books.stated_on or date.min)
        has_new_rows = self._tally.changed["transactions"] + self._tally.removed["transactions"] > before
        self._load_account(replace(work, listed=None) if is_superseded else work, row, has_new_rows, edits)
        return squared.gaps

    def _gaps(self, work: _Work, books: Books, squared: Squared) -> Sequence[Gap]:
        """A figure settles the days that awaited one: they add up, or lie in the gap of its mismatch."""
        coverage, left = self._coverage, {gap.days for gap in squared.gaps}
        coverage.filled.update(gap.days for gap in books.gaps if gap.amount and gap.days not in left)
        if work.has_a_figure:
            coverage.moved += bool(books.new or squared.unexplained)
            coverage.mismatched += bool(squared.unexplained)
            return [gap for gap in squared.gaps if not gap.awaits_a_figure]
        # A figure at no known time may have passed over those days, but has not settled them.
        gaps = [
            *(gap for gap in squared.gaps if not gap.awaits_a_figure),
            *(gap for gap in books.gaps if gap.awaits_a_figure),
        ]
        is_open = work.stored and work.stored["status"] == "active" and work.id not in self._dropped
        return self._unproven(gaps) if is_open else gaps

    def _statement(self, listed: NewAccount, books: Books, squared: Squared) -> Fields:
        if not listed.unsure_statement:
            return {}
        night, since = self.night, self.night.end - LONGEST_CYCLE
        query = _OF_ACCOUNTS.where(_ROWS.date > since, _ROWS.status == "posted")
        found = self._connection.execute(query, {"bank": self._bank, "ids": [listed.id]})
        stored = {Posting(row.id, row.date, row.amount) for row in found if row.id not in self._export.transactions}
        rows = [*stored.difference(squared.withdrawn), *(row for row in books.listed if row.date > since)]
        spans = not squared.gaps and any(days and days.start <= since for days in (night.known, night.covers))
        owed = owed_on_statement(listed.unsure_statement.minor, squared.total, rows) if spans else None
        self._tally.unsure_statements += owed is None
        return {"statement_balance": owed}

    def _is_superseded(self, work: _Work) -> bool:
        """Under "changes", an older export still has the last word on an account that no later one lists."""
        if not (self._export.is_older and work.stored):
            return False
        if self._export.adds_only_rows or self._export.is_behind:
            return True
        return self._export.extent != "changes" or (work.stored["stated_on"] or date.min) > self.night.end

    def _load_rows(self, work: _Work, stored: dict[str, Fields], currency: str, edits: Edits) -> Books:
        listed, new, repeats_from = Counter[date](), Counter[date](), date.max
        takes_holds = not self._is_superseded(work)
        moved = -sum(self._moved_away.in_group(work.id)) if self._moved_away else 0
        for row, old in self._with_stored_forms(work, stored):
            if (its := row.pop("currency")) != currency:
                raise Invalid(f"{row['id']} is in {its}, but its account is in {currency}.")
            if (old and old["transfer_id"]) or (row["status"] == "pending" and not takes_holds):
                continue
            was_counted = bool(old and old["status"] == "posted" and old["account_id"] == work.id)
            if edit := _edit_of(row, old):
                # A hold must come and go with the figure, or else the available balance would be wrong.
                work.edit(edits, edit, may_wait=row["status"] == "posted" and (was_counted or not old))
                self._tally.changed["transactions"] += 1
            moved -= old["amount"] if old and was_counted else 0
            if row["status"] == "posted":
                moved += row["amount"]
                listed[row["date"]] += row["amount"]
                if was_counted:
                    repeats_from = min(repeats_from, row["date"])
                else:
                    new[row["date"]] += row["amount"]
        account = work.stored or defaultdict(lambda: None)
        return Books(
            total=account["imported_total"] or 0,
            stated_on=account["stated_on"],
            gaps=[Gap.read(each) for each in account["gaps"] or ()],
            listed=by_day(listed),
            new=by_day(new),
            repeats_from=repeats_from,
            moved=moved,
            left_out=work.left_out,
        )

    def _squared(self, work: _Work, books: Books, currency: str) -> Squared:
        night, listed, stated = self.night, work.listed, books
        if listed:
            stated = replace(books, opening=minor_of(listed.opening_balance), closing=minor_of(listed.balance))
            if not work.stored:
                stated, night = self._first_books(listed, stated), replace(night, known=None)
        squared = square(stated, night)
        if squared.unexplained and work.stored and not self._has_fresh_figures:
            return square(books, night)
        if self._export.is_behind and work.stored:
            return square(replace(books, closing=books.total), night) if listed else squared
        if self._may_be_behind and listed and work.stored:
            self._behind_by += 1 if self._goes_back(work.id, stated, squared) else -(squared.total != books.total)
        self.reaches_back |= squared.reaches_back
        work.has_a_figure = bool(listed and work.stored and self._has_fresh_figures and not squared.is_older)
        if squared.is_older and night.known:
            self._tally.later_days = Period(night.end + _DAY, night.known.end)
        if squared.unexplained and work.stored and self._was_miscounted(work.stored, squared.unexplained):
            self._tally.mended += 1
            return replace(squared, gaps=books.gaps, unexplained=None)
        if gap := squared.unexplained:
            self._tally.mismatch(Mismatch(work.id, gap.days, Money(gap.amount, currency)))
        return squared

    def _goes_back(self, account: str, books: Books, squared: Squared) -> bool:
        """Whether the figure is the stored balance before the last rows that came that it doesn't list."""
        if not squared.unexplained:
            listed, left_out = (sum(row.amount for row in rows) for rows in (books.listed, books.left_out))
            stops_short = books.opening is not None and books.opening + listed + left_out == squared.total
            lacked = squared.withdrawn or (books.left_out if stops_short else ())
            has_news = books.new and len(squared.gaps) >= len(books.gaps)
            return bool(lacked and not has_news and all(row.date == self.night.end for row in lacked))
        query = _OF_ACCOUNTS.where(_ROWS.status == "posted").order_by(_ROWS.position.desc()).limit(_BATCH)
        rows = self._connection.execute(query, {"bank": self._bank, "ids": [account]}).all()
        since = accumulate(row.amount for row in rows if row.id not in self._export.transactions)
        return bool(books.stated_on) and books.total != squared.total and books.total - squared.total in since

    def _first_books(self, listed: NewAccount, books: Books) -> Books:
        night = self.night
        so_far = sum(row.amount for row in books.listed if row.date <= night.end)
        total = (books.closing or 0) - so_far if books.opening is None else books.opening
        known, opened = self._coverage.known, listed.opened or date.min
        if not known or (opened >= known.end and not total):
            return replace(books, total=total)
        # Earlier exports did not have the account, so its days in them are not known to be quiet.
        unspanned = self._coverage.unspanned
        end = unspanned.end - _DAY if unspanned else night.covers.start - _DAY if night.covers else night.end
        unseen = Period(known.start, max(known.end, night.end)).overlap(Period(opened, end))
        return replace(books, total=total, gaps=[Gap(unseen)] if unseen else [])

    def _was_miscounted(self, stored: Fields, gap: Gap) -> bool:
        """Release 0.1.0 could count rows twice. Its true balance was its last opening plus the rows stored last."""
        if stored["stated_on"]:
            return False
        query = _OF_ACCOUNTS.where(_ROWS.status == "posted").order_by(_ROWS.position.desc())
        this = {"bank": self._bank, "ids": [stored["id"]]}
        with self._connection.execute(query.execution_options(yield_per=_BATCH), this) as rows:
            possible = accumulate((row.amount for row in rows), initial=stored["stated_opening"] or 0)
            return stored["imported_total"] + gap.amount in possible

    def _closed(self, stored: Fields, books: Books) -> Squared:
        """The money left by rows that no export has."""
        held, end = stored["total"] + books.moved, self.night.end
        gaps = [Gap(Period(min(books.stated_on or end, end), end), -held)] if held else []
        return Squared(books.total + books.moved - held, [*books.gaps, *gaps])

    def _load_account(self, work: _Work, row: Fields, has_new_rows: bool, edits: Edits) -> None:
        """An account that is listed has exactly the owners listed, so a holder who has left it loses sight of it."""
        owners = set(work.listed.owners) if work.listed else work.owners
        for owner in sorted(work.owners - owners):
            edits.delete(account_owners, {"account_id": work.id, "customer_id": owner})
        for owner in sorted(owners - work.owners):
            edits.insert(account_owners, {"account_id": work.id, "customer_id": owner})
        if work.stored is None:
            edits.insert(accounts, row | {"total": row["imported_total"], "revision": 1})
            self._tally.changed["accounts"] += 1
            return
        news = news_in(row, work.stored)
        if news or has_new_rows:
            moved = row["imported_total"] - work.stored["imported_total"]
            is_revised = has_new_rows or news.keys() != {"stated_on"}
            edits.update(accounts, {"id": work.id}, news, {"total": moved, "revision": int(is_revised)})
        described = news.keys() - {"stated_on", *(("imported_total", "gaps") if has_new_rows else ())}
        self._tally.changed["accounts"] += bool(work.listed and (described or owners != work.owners))


def _edit_of(row: Fields, old: Fields | None) -> RowEdit | None:
    move = row["date"], row["amount"]
    if old is None:
        return RowEdit("insert", row["id"], row, [move])
    if not (news := news_in(row, old)):
        return None
    moves = [move, (old["date"], -old["amount"])] if news.keys() & {"date", "amount"} else []
    return RowEdit("update", row["id"], news, moves)
