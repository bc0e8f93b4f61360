"""Which replies answered only some of what was asked."""

import sqlalchemy as sa
from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    op.add_column("exchanges", sa.Column("is_partial", sa.Boolean(), nullable=False, server_default=sa.false()))
