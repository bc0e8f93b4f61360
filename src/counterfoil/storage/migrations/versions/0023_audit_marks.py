"""What shows that a server wrote an audit entry."""

import sqlalchemy as sa
from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.add_column("audit_entries", sa.Column("mark", sa.String()))
