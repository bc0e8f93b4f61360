"""The first tables of the conversations room."""

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    pass
