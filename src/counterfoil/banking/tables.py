"""The built-in ledger. Amounts are whole minor units of the account's currency."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Date,
    ForeignKeyConstraint,
    Index,
    Integer,
    String,
    Table,
    Text,
    UniqueConstraint,
    cast,
    false,
    func,
    text,
)

from counterfoil.storage.schema import Instant, bank_column, metadata


def _refers(column: str, table: str) -> ForeignKeyConstraint:
    return ForeignKeyConstraint(["bank_id", column], [f"{table}.bank_id", f"{table}.id"], ondelete="CASCADE")


accounts = Table(
    "accounts",
    metadata,
    bank_column(primary_key=True),
    Column("id", String, primary_key=True),
    Column("kind", String, nullable=False),
    Column("product", String, nullable=False),
    Column("nickname", String),
    Column("last4", String, nullable=False),  # the whole number is never stored
    Column("status", String, nullable=False),
    Column("opened", Date),
    Column("currency", String, nullable=False),
    Column("credit_limit", BigInteger),
    Column("statement_day", Integer),
    Column("suffix", String),
    Column("interest_rate", String),  # decimal text, since SQLite has only floats
    Column("payment_due", Date),
    Column("payment_amount", BigInteger),
    Column("statement_balance", BigInteger),
    Column("payoff", BigInteger),
    Column("flags", JSON(none_as_null=True)),
    Column("stated_opening", BigInteger),  # as the last export gave it
    Column("stated_on", Date),  # the day that the last export's figure ran to
    Column("imported_total", BigInteger, nullable=False),  # the core's balance after every row, future-dated ones too
    Column("total", BigInteger, nullable=False),  # that, and what was posted here
    Column("gaps", JSON, nullable=False, server_default="[]"),
    Column("revision", Integer, nullable=False),
    CheckConstraint("credit_limit >= 0", name="credit_limit"),
    CheckConstraint("statement_day BETWEEN 1 AND 31", name="statement_day"),
    Index(None, "bank_id", "last4"),
    Index(None, "bank_id", "product"),
    Index("ix_accounts_counting", "bank_id", "status", "kind", "product"),
)

HAS_GAPS = cast(accounts.c.gaps, Text) != "[]"
IS_OPEN_WITH_GAPS = (accounts.c.status == "active") & HAS_GAPS

account_owners = Table(
    "account_owners",
    metadata,
    bank_column(primary_key=True),
    Column("customer_id", String, primary_key=True),
    Column("account_id", String, primary_key=True),
    _refers("account_id", "accounts"),
    Index(None, "bank_id", "account_id"),
)

cards = Table(
    "cards",
    metadata,
    bank_column(primary_key=True),
    Column("id", String, primary_key=True),
    Column("account_id", String, nullable=False),
    Column("last4", String, nullable=False),
    Column("kind", String, nullable=False),
    Column("status", String, nullable=False),
    Column("imported_status", String),
    Column("status_set_here", Boolean, nullable=False),
    Column("blocked_here", Boolean, nullable=False, server_default=false()),  # by staff, so only staff lift it
    Column("expires", Date),
    Column("product", String),
    Column("purchase_limit", BigInteger),
    Column("cash_limit", BigInteger),
    Column("purchase_limit_set_here", BigInteger),  # these two are the staff's, and an import leaves them alone
    Column("cash_limit_set_here", BigInteger),
    Column("revision", Integer, nullable=False),
    _refers("account_id", "accounts"),
    CheckConstraint("purchase_limit >= 0 AND cash_limit >= 0", name="limits"),
    Index(None, "bank_id", "account_id"),
    Index(None, "bank_id", "last4"),
    Index(None, "bank_id", "product"),
    Index("ix_cards_counting", "bank_id", "status", "kind", "product", "expires", "id"),
)

transfers = Table(
    "transfers",
    metadata,
    bank_column(primary_key=True),
    Column("id", String, primary_key=True),
    Column("from_account_id", String, nullable=False),
    Column("to_account_id", String, nullable=False),
    Column("amount", BigInteger, nullable=False),
    _refers("from_account_id", "accounts"),
    _refers("to_account_id", "accounts"),
    CheckConstraint("amount > 0", name="amount"),
    CheckConstraint("from_account_id <> to_account_id", name="two_accounts"),
)

IS_PENDING = text("status = 'pending'")
_IS_DECLINED = text("status = 'declined'")
REVERSAL = "rev"
"""Starts the id of a fee that staff gave back here."""

transactions = Table(
    "transactions",
    metadata,
    Column("position", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),  # the order within a day
    bank_column(),
    Column("id", String, nullable=False),
    Column("account_id", String, nullable=False),
    Column("date", Date, nullable=False),
    Column("amount", BigInteger, nullable=False),
    Column("kind", String, nullable=False),
    Column("status", String, nullable=False),
    Column("merchant", String),
    Column("category", String),
    Column("description", String, nullable=False),
    Column("card_id", String),
    Column("related_id", String),
    Column("decline_reason", String),
    Column("check_number", String),
    Column("mcc", String),
    Column("transfer_id", String),  # set on the two legs of a transfer made here
    UniqueConstraint("bank_id", "id"),
    _refers("account_id", "accounts"),
    _refers("transfer_id", "transfers"),
    CheckConstraint("transfer_id IS NULL OR (status = 'posted' AND amount <> 0)", name="legs_are_posted"),
    Index(None, "bank_id", "account_id", "date", "position"),
    # The migrations make these partial in PostgreSQL too. Saying so here would load its dialect at every start.
    Index("ix_transactions_pending", "bank_id", "account_id", "date", sqlite_where=IS_PENDING),
    Index("ix_transactions_declined", "bank_id", "date", sqlite_where=_IS_DECLINED),
)

IS_IMPORTED = transactions.c.transfer_id.is_(None) & (func.substr(transactions.c.id, 1, 4) != f"{REVERSAL}_")

ledger_writes = Table(
    "ledger_writes",
    metadata,
    bank_column(primary_key=True),
    Column("key", String, primary_key=True),
    Column("customer_id", String, nullable=False),
    Column("request", JSON, nullable=False),
    Column("reference", String, nullable=False),
    Column("at", Instant, nullable=False),
)

schedules = Table(
    "schedules",
    metadata,
    bank_column(primary_key=True),
    Column("id", String, primary_key=True),
    Column("key", String, nullable=False),  # of the write that made it, which is its approval's id
    Column("customer_id", String, nullable=False),
    Column("from_account_id", String, nullable=False),
    Column("to_account_id", String, nullable=False),
    Column("amount", BigInteger, nullable=False),
    Column("currency", String, nullable=False),
    Column("only_what_is_owed", Boolean, nullable=False),
    Column("repeat", String, nullable=False),
    Column("first_date", Date, nullable=False),
    Column("day_of_month", Integer),
    Column("last_date", Date),
    Column("next_date", Date),  # null once it has ended or been cancelled
    Column("missed_on", Date),
    Column("missed_for", String),
    Column("in_doubt", Boolean, nullable=False),  # restored from a backup, since when it may have been cancelled
    Column("created_at", Instant, nullable=False),
    Column("ended_at", Instant),
    Column("withdrawn_at", Instant),  # when its customer cancelled it
    CheckConstraint("amount > 0", name="amount"),
    Index(None, "bank_id", "customer_id"),
    Index(None, "bank_id", "next_date"),
)

ledger_histories = Table(
    "ledger_histories",
    metadata,
    bank_column(primary_key=True),
    Column("first_day", Date),  # both are null until a transaction is imported
    Column("last_day", Date),
    Column("balances_on", Date, nullable=False),  # when the accounts were last changed by an import
    Column("arrived_at", Instant),
    Column("gaps", JSON, nullable=False, server_default="[]"),  # the days of lost exports
    Column("debit_leads", JSON, nullable=False, server_default="{}"),  # as in `Export`
    Column("date_order", String),
    CheckConstraint("first_day <= last_day", name="in_order"),
)

branches = Table(
    "branches",
    metadata,
    bank_column(primary_key=True),
    Column("name", String, primary_key=True),
    Column("city", String, primary_key=True),
    Column("address", String, nullable=False),
    Column("postcode", String, nullable=False),
    Column("hours", String, nullable=False),
    Column("phone", String, nullable=False),
)

rates = Table(
    "rates",
    metadata,
    bank_column(primary_key=True),
    Column("currency", String, primary_key=True),
    Column("date", Date, primary_key=True),
    Column("rate", String, nullable=False),  # decimal text, since SQLite has only floats
)
