from sqlalchemy import JSON, Column, String, Table, UniqueConstraint

from counterfoil.storage.schema import Instant, bank_column, metadata

kept_cases = Table(
    "kept_cases",
    metadata,
    Column("id", String, primary_key=True),
    bank_column(),
    Column("reply_id", String, nullable=False),  # no foreign key: a case outlives the conversation's retention
    Column("user_id", String, nullable=False),  # whose words they are, so that erasing that person finds them
    Column("audience", String, nullable=False),
    Column("case", JSON, nullable=False),
    Column("created_at", Instant, nullable=False),
    UniqueConstraint("bank_id", "reply_id"),
)
