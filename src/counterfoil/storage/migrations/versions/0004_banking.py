"""The first tables of the banking room."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("bank_id", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("product", sa.String(), nullable=False),
        sa.Column("nickname", sa.String(), nullable=True),
        sa.Column("last4", sa.String(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("opened", sa.Date(), nullable=True),
        sa.Column("currency", sa.String(), nullable=False),
        sa.Column("credit_limit", sa.BigInteger(), nullable=True),
        sa.Column("statement_day", sa.Integer(), nullable=True),
        sa.Column("stated_opening", sa.BigInteger(), nullable=False),
        sa.Column("opening", sa.BigInteger(), nullable=False),
        sa.Column("total", sa.BigInteger(), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.CheckConstraint("credit_limit >= 0", name=op.f("ck_accounts_credit_limit")),
        sa.CheckConstraint("statement_day BETWEEN 1 AND 31", name=op.f("ck_accounts_statement_day")),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name=op.f("fk_accounts_bank_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("bank_id", "id", name=op.f("pk_accounts")),
    )
    op.create_index(op.f("ix_accounts_bank_id_last4"), "accounts", ["bank_id", "last4"], unique=False)
    op.create_index(op.f("ix_accounts_bank_id_product"), "accounts", ["bank_id", "product"], unique=False)
    op.create_index("ix_accounts_counting", "accounts", ["bank_id", "status", "kind", "product"], unique=False)
    op.create_table(
        "branches",
        sa.Column("bank_id", sa.String(), nullable=False),
        sa.Column("name", sa.String(), nullable=False),
        sa.Column("city", sa.String(), nullable=False),
        sa.Column("address", sa.String(), nullable=False),
        sa.Column("postcode", sa.String(), nullable=False),
        sa.Column("hours", sa.String(), nullable=False),
        sa.Column("phone", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name=op.f("fk_branches_bank_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("bank_id", "name", "city", name=op.f("pk_branches")),
    )
    op.create_table(
        "ledger_histories",
        sa.Column("bank_id", sa.String(), nullable=False),
        sa.Column("first_day", sa.Date(), nullable=True),
        sa.Column("last_day", sa.Date(), nullable=True),
        sa.Column("balances_on", sa.Date(), nullable=False),
        sa.CheckConstraint("first_day <= last_day", name=op.f("ck_ledger_histories_in_order")),
        sa.ForeignKeyConstraint(
            ["bank_id"], ["banks.id"], name=op.f("fk_ledger_histories_bank_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("bank_id", name=op.f("pk_ledger_histories")),
    )
    op.create_table(
        "ledger_writes",
        sa.Column("bank_id", sa.String(), nullable=False),
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("customer_id", sa.String(), nullable=False),
        sa.Column("request", sa.JSON(), nullable=False),
        sa.Column("reference", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name=op.f("fk_ledger_writes_bank_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("bank_id", "key", name=op.f("pk_ledger_writes")),
    )
    op.create_table(
        "rates",
        sa.Column("bank_id", sa.String(), nullable=False),
        sa.Column("currency", sa.String(), nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
        sa.Column("rate", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name=op.f("fk_rates_bank_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("bank_id", "currency", "date", name=op.f("pk_rates")),
    )
    op.create_table(
        "account_owners",
        sa.Column("bank_id", sa.String(), nullable=False),
        sa.Column("customer_id", sa.String(), nullable=False),
        sa.Column("account_id", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(
            ["bank_id", "account_id"],
            ["accounts.bank_id", "accounts.id"],
            name=op.f("fk_account_owners_bank_id_account_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name=op.f("fk_account_owners_bank_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("bank_id", "customer_id", "account_id", name=op.f("pk_account_owners")),
    )
    op.create_index(
        op.f("ix_account_owners_bank_id_account_id"), "account_owners", ["bank_id", "account_id"], unique=False
    )
    op.create_table(
        "cards",
        sa.Column("bank_id", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("account_id", sa.String(), nullable=False),
        sa.Column("last4", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("imported_status", sa.String(), nullable=True),
        sa.Column("status_set_here", sa.Boolean(), nullable=False),
        sa.Column("expires", sa.Date(), nullable=True),
        sa.Column("product", sa.String(), nullable=True),
        sa.Column("purchase_limit", sa.BigInteger(), nullable=True),
        sa.Column("cash_limit", sa.BigInteger(), nullable=True),
        sa.Column("purchase_limit_set_here", sa.BigInteger(), nullable=True),
        sa.Column("cash_limit_set_here", sa.BigInteger(), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.CheckConstraint("purchase_limit >= 0 AND cash_limit >= 0", name=op.f("ck_cards_limits")),
        sa.ForeignKeyConstraint(
            ["bank_id", "account_id"],
            ["accounts.bank_id", "accounts.id"],
            name=op.f("fk_cards_bank_id_account_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name=op.f("fk_cards_bank_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("bank_id", "id", name=op.f("pk_cards")),
    )
    op.create_index(op.f("ix_cards_bank_id_account_id"), "cards", ["bank_id", "account_id"], unique=False)
    op.create_index(op.f("ix_cards_bank_id_last4"), "cards", ["bank_id", "last4"], unique=False)
    op.create_index(op.f("ix_cards_bank_id_product"), "cards", ["bank_id", "product"], unique=False)
    op.create_index(
        "ix_cards_counting", "cards", ["bank_id", "status", "kind", "product", "expires", "id"], unique=False
    )
    op.create_table(
        "transfers",
        sa.Column("bank_id", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("from_account_id", sa.String(), nullable=False),
        sa.Column("to_account_id", sa.String(), nullable=False),
        sa.Column("amount", sa.BigInteger(), nullable=False),
        sa.CheckConstraint("amount > 0", name=op.f("ck_transfers_amount")),
        sa.CheckConstraint("from_account_id <> to_account_id", name=op.f("ck_transfers_two_accounts")),
        sa.ForeignKeyConstraint(
            ["bank_id", "from_account_id"],
            ["accounts.bank_id", "accounts.id"],
            name=op.f("fk_transfers_bank_id_from_account_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["bank_id", "to_account_id"],
            ["accounts.bank_id", "accounts.id"],
            name=op.f("fk_transfers_bank_id_to_account_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name=op.f("fk_transfers_bank_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("bank_id", "id", name=op.f("pk_transfers")),
    )
    op.create_table(
        "transactions",
        sa.Column("position", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("bank_id", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("account_id", sa.String(), nullable=False),
        sa.Column("date", sa.Date(), nullable=False),
        sa.Column("amount", sa.BigInteger(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("merchant", sa.String(), nullable=True),
        sa.Column("category", sa.String(), nullable=True),
        sa.Column("description", sa.String(), nullable=False),
        sa.Column("card_id", sa.String(), nullable=True),
        sa.Column("related_id", sa.String(), nullable=True),
        sa.Column("decline_reason", sa.String(), nullable=True),
        sa.Column("transfer_id", sa.String(), nullable=True),
        sa.CheckConstraint(
            "transfer_id IS NULL OR (status = 'posted' AND amount <> 0)", name=op.f("ck_transactions_legs_are_posted")
        ),
        sa.ForeignKeyConstraint(
            ["bank_id", "account_id"],
            ["accounts.bank_id", "accounts.id"],
            name=op.f("fk_transactions_bank_id_account_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["bank_id", "transfer_id"],
            ["transfers.bank_id", "transfers.id"],
            name=op.f("fk_transactions_bank_id_transfer_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name=op.f("fk_transactions_bank_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("position", name=op.f("pk_transactions")),
        sa.UniqueConstraint("bank_id", "id", name=op.f("uq_transactions_bank_id_id")),
    )
    op.create_index(
        op.f("ix_transactions_bank_id_account_id_date_position"),
        "transactions",
        ["bank_id", "account_id", "date", "position"],
        unique=False,
    )
    op.create_index(
        "ix_transactions_declined",
        "transactions",
        ["bank_id", "date"],
        unique=False,
        sqlite_where=sa.text("status = 'declined'"),
        postgresql_where=sa.text("status = 'declined'"),
    )
    op.create_index(
        "ix_transactions_pending",
        "transactions",
        ["bank_id", "account_id", "date"],
        unique=False,
        sqlite_where=sa.text("status = 'pending'"),
        postgresql_where=sa.text("status = 'pending'"),
    )
