"""Exports are no longer counted, so of their rhythm only the sign of debits is kept."""

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    op.alter_column("ledger_histories", "rhythm", new_column_name="debit_leads")
    documents = (sa.column(name, sa.JSON()) for name in ("debit_leads", "gaps"))
    histories, connection = sa.table("ledger_histories", sa.column("bank_id"), *documents), op.get_bind()
    for bank, rhythm, gaps in connection.execute(histories.select()).all():
        kept = {"debit_leads": rhythm.get("debit_leads", {}), "gaps": [[start, end, 0] for start, end, _ in gaps]}
        connection.execute(histories.update().where(histories.c.bank_id == bank).values(kept))
