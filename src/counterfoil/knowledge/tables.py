from sqlalchemy import (
    JSON,
    Boolean,
    CheckConstraint,
    Column,
    Date,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    UniqueConstraint,
)

from counterfoil.storage.schema import Instant, bank_column, metadata

files = Table(
    "document_files",
    metadata,
    bank_column(primary_key=True),
    Column("digest", String, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

versions = Table(
    "document_versions",
    metadata,
    Column("id", String, primary_key=True),
    bank_column(),
    Column("document", String, nullable=False),
    Column("number", Integer, nullable=False),
    Column("title", String, nullable=False),
    Column("effective", Date, nullable=False),
    Column("audience", String, nullable=False),
    Column("staff_sections", JSON, nullable=False),
    Column("origin", String, nullable=False),
    Column("file_name", String, nullable=False),
    Column("file_digest", String, nullable=False),
    Column("source_clause", String),
    Column("clause_count", Integer, nullable=False),
    Column("warnings", JSON, nullable=False),
    Column("unread_sheets", JSON, nullable=False, server_default="[]"),
    Column("published_at", Instant, nullable=False),
    Column("published_by", String, nullable=False),
    Column("withdrawn_at", Instant),
    Column("url", String),
    UniqueConstraint("bank_id", "document", "number"),
    CheckConstraint("audience IN ('public', 'staff')", name="audience"),
)

clauses = Table(
    "clauses",
    metadata,
    Column("id", String, primary_key=True),
    bank_column(),
    Column("version_id", String, ForeignKey("document_versions.id", ondelete="CASCADE"), nullable=False),
    Column("position", Integer, nullable=False),
    Column("audience", String, nullable=False),
    Column("text", String, nullable=False),
    Column("headings", JSON, nullable=False),
    Column("number", String),
    Column("page", Integer),
    Column("kind", String, nullable=False),
    Column("block", Integer, nullable=False),
    Column("notes", JSON, nullable=False),
    Column("cells", JSON, nullable=False),
    Column("links", JSON(none_as_null=True)),
    UniqueConstraint("version_id", "position"),
    CheckConstraint("audience IN ('public', 'staff')", name="audience"),
)

vectors = Table(
    "clause_vectors",
    metadata,
    bank_column(primary_key=True),
    Column("encoder", String, primary_key=True),
    Column("text_digest", String, primary_key=True),
    Column("vector", LargeBinary, nullable=False),
)

drafts = Table(
    "document_drafts",
    metadata,
    Column("id", String, primary_key=True),
    bank_column(),
    Column("document", String, nullable=False),
    Column("effective", Date),
    Column("audience", String),
    Column("staff_sections", JSON(none_as_null=True)),
    Column("file_name", String, nullable=False),
    Column("data", LargeBinary, nullable=False),
    Column("status", String, nullable=False),
    Column("progress", Float, nullable=False),
    Column("error", String),
    Column("reading", JSON),
    Column("url", String),
    Column("outdates", JSON(none_as_null=True)),
    Column("created_at", Instant, nullable=False),
    Index(None, "bank_id"),
)

websites = Table(
    "websites",
    metadata,
    Column("id", String, primary_key=True),
    bank_column(),
    Column("url", String, nullable=False),
    Column("audience", String),
    Column("staff_sections", JSON, nullable=False),
    Column("daily", Boolean, nullable=False),
    Column("publishes_figures", Boolean, nullable=False),
    Column("may_be_internal", Boolean, nullable=False),
    Column("is_sitemap", Boolean, nullable=False),
    Column("is_waiting", Boolean, nullable=False),
    Column("error", String),
    Column("notes", JSON, nullable=False),
    Column("checked_at", Instant),
    UniqueConstraint("bank_id", "url"),
)

website_pages = Table(
    "website_pages",
    metadata,
    Column("website_id", String, ForeignKey("websites.id", ondelete="CASCADE"), primary_key=True),
    Column("url", String, primary_key=True),
    bank_column(),
    Column("document", String),
    Column("state", String, nullable=False),
    Column("note", String),
    Column("fingerprint", String),
    Column("tried_at", Instant),
    Column("missing_since", Instant),
    Column("withdrawn_as_gone", Boolean, nullable=False),
)

rules = Table(
    "fee_rules",
    metadata,
    Column("id", String, primary_key=True),
    bank_column(),
    Column("product_key", String, nullable=False),
    Column("number", Integer, nullable=False),
    Column("rule", JSON, nullable=False),
    Column("imported", Boolean, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("withdrawn_at", Instant),
    UniqueConstraint("bank_id", "product_key", "number"),
)

confirmations = Table(
    "fee_rule_confirmations",
    metadata,
    Column("rule_id", String, ForeignKey("fee_rules.id", ondelete="CASCADE"), primary_key=True),
    Column("version_id", String, ForeignKey("document_versions.id", ondelete="CASCADE"), primary_key=True),
    bank_column(),
    Column("confirmed_at", Instant, nullable=False),
    Column("confirmed_by", String, nullable=False),
)

question_groups = Table(
    "unanswered_groups",
    metadata,
    Column("id", String, primary_key=True),
    bank_column(),
    Column("status", String, nullable=False),
    Column("document", String),
    Column("encoder", String),
    Column("vector_sum", LargeBinary),
    Column("created_at", Instant, nullable=False),
    Index(None, "bank_id"),
)

questions = Table(
    "unanswered_questions",
    metadata,
    Column("id", String, primary_key=True),
    bank_column(),
    Column("group_id", String, ForeignKey("unanswered_groups.id", ondelete="CASCADE"), index=True),
    Column("user_id", String, nullable=False, index=True),
    Column("text", String, nullable=False),
    Column("asked_at", Instant, nullable=False),
    Index(None, "bank_id", "asked_at"),
)

contradictions = Table(
    "contradictions",
    metadata,
    Column("id", String, primary_key=True),
    bank_column(),
    Column("first_clause_id", String, ForeignKey("clauses.id", ondelete="CASCADE"), nullable=False),
    Column("second_clause_id", String, ForeignKey("clauses.id", ondelete="CASCADE"), nullable=False),
    Column("times", Integer, nullable=False),
    Column("last_seen_at", Instant, nullable=False),
    Column("dismissed_at", Instant),
    UniqueConstraint("first_clause_id", "second_clause_id"),
)
