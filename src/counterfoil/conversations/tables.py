from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    String,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from counterfoil.storage.schema import Instant, bank_column, metadata

conversations = Table(
    "conversations",
    metadata,
    Column("id", String, primary_key=True),
    bank_column(),
    Column("user_id", String, nullable=False),
    Column("title", Text, nullable=False),
    Column("dialogue", JSON, nullable=False),
    Column("length", Integer, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("updated_at", Instant, nullable=False),
    Column("deleted_at", Instant),
    Column("held_for", String),  # the case whose staff are talking in it, while the assistant is silent
    Column("read_to", Integer, nullable=False, server_default="0"),
    Index(None, "bank_id", "user_id", "updated_at"),
)

exchanges = Table(
    "exchanges",
    metadata,
    Column("id", String, primary_key=True),
    bank_column(),
    Column("conversation_id", String, ForeignKey("conversations.id", ondelete="CASCADE"), nullable=False),
    Column("position", Integer, nullable=False),
    Column("client_id", String),
    Column("reference", String, nullable=False),
    Column("question", Text),
    Column("reply", JSON, nullable=False),
    Column("receipt", JSON(none_as_null=True)),
    Column("salt", String, nullable=False),
    Column("disposition", String, nullable=False),
    Column("route", String, nullable=False),
    Column("milliseconds", Float, nullable=False),
    Column("cost_millionths", Integer, nullable=False),
    Column("verifier_stops", Integer, nullable=False),
    Column("is_partial", Boolean, nullable=False, server_default=false()),
    Column("helpful", Boolean),
    Column("feedback_reason", Text),
    Column("created_at", Instant, nullable=False),
    UniqueConstraint("conversation_id", "position"),
    UniqueConstraint("conversation_id", "client_id"),
    Index(None, "bank_id", "reference"),
    Index(None, "bank_id", "created_at"),
)

cited_clauses = Table(
    "cited_clauses",
    metadata,
    bank_column(),
    Column("exchange_id", String, ForeignKey("exchanges.id", ondelete="CASCADE"), primary_key=True),
    Column("clause_id", String, primary_key=True),
    Index(None, "bank_id", "clause_id"),
)

preferences = Table(
    "preferences",
    metadata,
    bank_column(primary_key=True),
    Column("user_id", String, primary_key=True),
    Column("answer_length", String, nullable=False),
)
