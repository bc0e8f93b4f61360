from sqlalchemy import JSON, Column, Integer, String, Table

from counterfoil.storage.schema import Instant, metadata

banks = Table(
    "banks",
    metadata,
    Column("id", String, primary_key=True),
    Column("settings", JSON, nullable=False),
    Column("revision", Integer, nullable=False),
    Column("created_at", Instant, nullable=False),
)
