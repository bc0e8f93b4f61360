"""Whether the day or the month came first in a bank's last export."""

import sqlalchemy as sa
from alembic import op

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    op.add_column("ledger_histories", sa.Column("date_order", sa.String()))
