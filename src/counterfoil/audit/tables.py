from sqlalchemy import JSON, BigInteger, Column, Index, Integer, String, Table

from counterfoil.storage.schema import Instant, bank_column, metadata

entries = Table(
    "audit_entries",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    bank_column(),
    Column("at", Instant, nullable=False),
    Column("action", String, nullable=False),
    # The content. Erasure blanks these five, and the digest stands in for them.
    Column("actor", String),
    Column("role", String),
    Column("subject", String),
    Column("details", JSON(none_as_null=True)),
    Column("salt", String),
    Column("digest", String, nullable=False),
    Column("mark", String),
    # Null until the entry is sealed.
    Column("seal", Integer),
    Index(None, "bank_id", "id"),
    Index(None, "seal", "bank_id", "id"),
    Index(None, "bank_id", "actor"),
    Index(None, "bank_id", "subject"),
    sqlite_autoincrement=True,
)

seals = Table(
    "audit_seals",
    metadata,
    bank_column(primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("document", JSON, nullable=False),
)
