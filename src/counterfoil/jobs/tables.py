from sqlalchemy import JSON, Column, ForeignKey, Integer, String, Table

from counterfoil.storage.schema import Instant, metadata

jobs = Table(
    "jobs",
    metadata,
    Column("id", String, primary_key=True),
    # Null for a recurring job, which belongs to the installation.
    Column("bank_id", String, ForeignKey("banks.id", ondelete="CASCADE")),
    Column("kind", String, nullable=False),
    Column("payload", JSON, nullable=False),
    Column("key", String, unique=True),
    # While a job is claimed, this is the end of its lease: a crashed worker's job simply falls due again.
    Column("due_at", Instant, index=True),
    Column("lease", String),
    Column("attempts", Integer, nullable=False),
    Column("error", String),
    Column("created_at", Instant, nullable=False),
    Column("failed_at", Instant),
)
