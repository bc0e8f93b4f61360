"""The first tables of the cases room."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "cases",
        sa.Column("bank_id", sa.String(), nullable=False),
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("user_id", sa.String(), nullable=False),
        sa.Column("conversation_id", sa.String(), nullable=True),
        sa.Column("transaction_id", sa.String(), nullable=True),
        sa.Column("card_id", sa.String(), nullable=True),
        sa.Column("request_key", sa.String(), nullable=True),
        sa.Column("change", sa.JSON(), nullable=False),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("status", sa.String(), nullable=False),
        sa.Column("assignee", sa.String(), nullable=True),
        sa.Column("noticed_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("due_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("closed_at", sa.DateTime(timezone=True), nullable=True),
        sa.CheckConstraint("(status = 'closed') = (closed_at IS NOT NULL)", name=op.f("ck_cases_closed_at_a_time")),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name=op.f("fk_cases_bank_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("bank_id", "id", name=op.f("pk_cases")),
        sa.UniqueConstraint("bank_id", "request_key", name=op.f("uq_cases_bank_id_request_key")),
        sa.UniqueConstraint(
            "bank_id", "user_id", "transaction_id", name=op.f("uq_cases_bank_id_user_id_transaction_id")
        ),
    )
    op.create_index(op.f("ix_cases_bank_id_status_due_at"), "cases", ["bank_id", "status", "due_at"], unique=False)
    op.create_table(
        "case_contacts",
        sa.Column("bank_id", sa.String(), nullable=False),
        sa.Column("case_id", sa.String(), nullable=False),
        sa.Column("sealed", sa.LargeBinary(), nullable=False),
        sa.Column("left_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["bank_id", "case_id"],
            ["cases.bank_id", "cases.id"],
            name=op.f("fk_case_contacts_bank_id_case_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name=op.f("fk_case_contacts_bank_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("bank_id", "case_id", name=op.f("pk_case_contacts")),
    )
    op.create_table(
        "case_notes",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("bank_id", sa.String(), nullable=False),
        sa.Column("case_id", sa.String(), nullable=False),
        sa.Column("author", sa.String(), nullable=False),
        sa.Column("author_name", sa.String(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("written_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["bank_id", "case_id"],
            ["cases.bank_id", "cases.id"],
            name=op.f("fk_case_notes_bank_id_case_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name=op.f("fk_case_notes_bank_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_case_notes")),
    )
    op.create_index(op.f("ix_case_notes_bank_id_case_id"), "case_notes", ["bank_id", "case_id"], unique=False)
