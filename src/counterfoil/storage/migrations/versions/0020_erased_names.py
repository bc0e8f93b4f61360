"""What keeps an export from bringing back somebody who was erased."""

import sqlalchemy as sa
from alembic import op

revision = "0020"
down_revision = "0019"


def upgrade() -> None:
    op.create_table(
        "erased_names",
        sa.Column("bank_id", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.ForeignKeyConstraint(["bank_id"], ["banks.id"], name=op.f("fk_erased_names_bank_id"), ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("bank_id", "digest", name=op.f("pk_erased_names")),
    )
