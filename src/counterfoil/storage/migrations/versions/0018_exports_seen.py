"""What shows which days an export covers, and whether it was imported before."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    op.add_column("ledger_histories", sa.Column("rhythm", sa.JSON(), nullable=False, server_default="{}"))
    op.create_table(
        "exports_seen",
        sa.Column("bank_id", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("place", sa.Integer(), nullable=False),
        sa.Column("written_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("imported_on", sa.Date(), nullable=False),
        sa.Column("erasures", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name=op.f("fk_exports_seen_bank_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("bank_id", "digest", name=op.f("pk_exports_seen")),
    )
