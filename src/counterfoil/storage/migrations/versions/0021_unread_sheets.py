"""The style sheets that a page's version was read without."""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"


def upgrade() -> None:
    op.add_column("document_versions", sa.Column("unread_sheets", sa.JSON(), nullable=False, server_default="[]"))
