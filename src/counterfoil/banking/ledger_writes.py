"""The ledger's writes. Each locks its rows, then looks for its key, then checks, then changes."""

from dataclasses import asdict
from datetime import datetime

from sqlalchemy import ColumnElement, Connection, Table, case, insert, select, update
from sqlalchemy.exc import IntegrityError

from counterfoil.banking.checks import check_card_change, check_revision, check_transfer, check_transfer_for_later
from counterfoil.banking.core import Caller, Reason, Refused
from counterfoil.banking.ledger_reads import LedgerReads
from counterfoil.banking.records import Account, CardStatus, Outcome, ScheduledTransfer, Transfer
from counterfoil.banking.tables import accounts, cards, ledger_writes, schedules, transactions, transfers
from counterfoil.base.ids import new_id, new_reference
from counterfoil.identity.tables import users


class LedgerWrite:
    """One write, inside one transaction."""

    def __init__(self, connection: Connection, caller: Caller, key: str, now: datetime) -> None:
        self._connection = connection
        self._caller = caller
        self._key = key
        self._now = now
        self._reads = LedgerReads(connection, caller, snapshot=False)

    def transfer(self, transfer: Transfer) -> Outcome:
        amount = transfer.amount
        request = {"from": transfer.from_account, "to": transfer.to_account, "amount": f"{amount} {amount.currency}"}
        self.lock_accounts(transfer.from_account, transfer.to_account)
        if done := self._done_before(request):
            return done
        source, target = self._reads.account(transfer.from_account), self._reads.account(transfer.to_account)
        check_revision(source, transfer.from_revision)
        check_revision(target, transfer.to_revision)
        check_transfer(source, target, amount)

        transfer_id = new_id("trf")
        self._insert(transfers, id=transfer_id, from_account_id=source.id, to_account_id=target.id, amount=amount.minor)
        self._post(transfer_id, source, -amount.minor, f"Transfer to {target.name}")
        self._post(transfer_id, target, amount.minor, f"Transfer from {source.name}")
        return self._remember(request)

    def schedule(self, order: ScheduledTransfer) -> Outcome:
        request = {name: str(value) for name, value in asdict(order).items()}
        self.lock_accounts(order.from_account, order.to_account)
        if done := self._done_before(request):
            return done
        source, target = self._reads.account(order.from_account), self._reads.account(order.to_account)
        check_transfer_for_later(source, target, order.amount)
        if order.only_what_is_owed and not target.is_debt:
            raise Refused(Reason.TARGET_KIND, target.id)
        if order.when.first_date < self._caller.today or not any(order.when.dates()):
            raise Refused(Reason.STALE)
        outcome = self._remember(request)
        self._insert(
            schedules,
            id=outcome.reference,
            key=self._key,
            customer_id=self._caller.customer,
            from_account_id=source.id,
            to_account_id=target.id,
            amount=order.amount.minor,
            currency=order.amount.currency,
            only_what_is_owed=order.only_what_is_owed,
            **asdict(order.when),
            next_date=order.when.first_date,
            in_doubt=False,
            created_at=self._now,
        )
        return outcome

    def cancel_schedule(self, schedule_id: str) -> Outcome:
        request = {"cancel": schedule_id}
        self._lock(schedules, schedule_id)
        if done := self._done_before(request):
            return done
        own = set_up_by(self._caller) & (schedules.c.id == schedule_id)
        if (schedule := self._connection.execute(select(schedules).where(own)).first()) is None:
            raise Refused(Reason.NOT_OWNER, schedule_id)
        if schedule.next_date is None:
            raise Refused(Reason.UNCHANGED, schedule_id)
        ended = {"next_date": None, "ended_at": self._now, "withdrawn_at": self._now}
        self._connection.execute(update(schedules).where(own).values(ended))
        return self._remember(request)

    def lock_accounts(self, *ids: str) -> None:
        self._lock(accounts, *ids)

    def set_card_status(self, card_id: str, status: CardStatus, revision: str | None) -> Outcome:
        request = {"card": card_id, "status": status}
        self._lock(cards, card_id)
        if done := self._done_before(request):
            return done
        card = next((card for card in self._reads.cards() if card.id == card_id), None)
        if card is None:
            raise Refused(Reason.NOT_OWNER, card_id)
        check_revision(card, revision)
        check_card_change(card, status)
        if status == "active" and self._reads.account(card.account).status != "active":
            raise Refused(Reason.CLOSED, card.account)
        self._revise(cards, card.id, status=status, status_set_here=True)
        return self._remember(request)

    def _lock(self, table: Table, *ids: str) -> None:
        """In sorted order, so that opposite transfers can't deadlock. SQLite has locked the whole file already."""
        rows = select(table.c.id).where(table.c.bank_id == self._caller.bank, table.c.id.in_(ids))
        self._connection.execute(rows.order_by(table.c.id).with_for_update(key_share=True))

    def _post(self, transfer_id: str, account: Account, amount: int, description: str) -> None:
        self._insert(
            transactions,
            id=new_id("txn"),
            account_id=account.id,
            date=self._caller.today,
            amount=amount,
            kind="transfer",
            status="posted",
            description=description,
            transfer_id=transfer_id,
        )
        left = accounts.c.payoff - amount
        self._revise(accounts, account.id, total=accounts.c.total + amount, payoff=case((left < 0, 0), else_=left))

    def _done_before(self, request: dict[str, str]) -> Outcome | None:
        query = select(ledger_writes).filter_by(bank_id=self._caller.bank, key=self._key)
        row = self._connection.execute(query).first()
        if row and (row.customer_id, row.request) != (self._caller.customer, request):
            raise Refused(Reason.KEY_REUSED)
        return Outcome(row.reference, row.at) if row else None

    def _remember(self, request: dict[str, str]) -> Outcome:
        outcome = Outcome(new_reference(), self._now)
        try:
            self._insert(
                ledger_writes,
                key=self._key,
                customer_id=self._caller.customer,
                request=request,
                reference=outcome.reference,
                at=outcome.at,
            )
        except IntegrityError:  # a write to other rows took the key meanwhile
            raise Refused(Reason.KEY_REUSED) from None
        return outcome

    def _insert(self, table: Table, **values: object) -> None:
        self._connection.execute(insert(table), {"bank_id": self._caller.bank, **values})

    def _revise(self, table: Table, row_id: str, **values: object) -> None:
        row = update(table).filter_by(bank_id=self._caller.bank, id=row_id)
        self._connection.execute(row.values(revision=table.c.revision + 1, **values))


def set_up_by(caller: Caller) -> ColumnElement[bool]:
    """Until an import gives a customer an id of the bank's own, the ledger knows them by their user's."""
    before = select(users.c.id).where(users.c.bank_id == caller.bank, users.c.customer_id == (caller.customer or ""))
    is_theirs = (schedules.c.customer_id == caller.customer) | (schedules.c.customer_id == before.scalar_subquery())
    return (schedules.c.bank_id == caller.bank) & is_theirs


def outcome_of(connection: Connection, caller: Caller, key: str) -> Outcome | None:
    query = select(ledger_writes).filter_by(bank_id=caller.bank, key=key, customer_id=caller.customer)
    row = connection.execute(query).first()
    return Outcome(row.reference, row.at) if row else None
