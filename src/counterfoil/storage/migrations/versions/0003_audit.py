"""The first tables of the audit room."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "audit_entries",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer(), "sqlite"), nullable=False),
        sa.Column("bank_id", sa.String(), nullable=False),
        sa.Column("at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("action", sa.String(), nullable=False),
        sa.Column("actor", sa.String(), nullable=True),
        sa.Column("role", sa.String(), nullable=True),
        sa.Column("subject", sa.String(), nullable=True),
        sa.Column("details", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("salt", sa.String(), nullable=True),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("seal", sa.Integer(), nullable=True),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name=op.f("fk_audit_entries_bank_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_audit_entries")),
        sqlite_autoincrement=True,
    )
    op.create_index(op.f("ix_audit_entries_bank_id_actor"), "audit_entries", ["bank_id", "actor"], unique=False)
    op.create_index(op.f("ix_audit_entries_bank_id_id"), "audit_entries", ["bank_id", "id"], unique=False)
    op.create_index(op.f("ix_audit_entries_bank_id_subject"), "audit_entries", ["bank_id", "subject"], unique=False)
    op.create_index(op.f("ix_audit_entries_seal_bank_id_id"), "audit_entries", ["seal", "bank_id", "id"], unique=False)
    op.create_table(
        "audit_seals",
        sa.Column("bank_id", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("document", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name=op.f("fk_audit_seals_bank_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("bank_id", "number", name=op.f("pk_audit_seals")),
    )
