"""The first tables of the tools room."""

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    pass
