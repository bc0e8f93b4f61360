from sqlalchemy import JSON, Boolean, Column, Date, ForeignKey, Integer, String, Table, UniqueConstraint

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

imports = Table(
    "imports",
    metadata,
    Column("id", String, primary_key=True),
    Column("slug", String, nullable=False, unique=True),  # of a bank that may not exist yet
    Column("committed", Boolean, nullable=False),
    Column("touched_at", Instant, nullable=False),
)

import_steps = Table(
    "import_steps",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("import_id", String, ForeignKey("imports.id", ondelete="CASCADE"), nullable=False),
    Column("edits", JSON, nullable=False),
)

exports_seen = Table(
    "exports_seen",
    metadata,
    bank_column(primary_key=True),
    Column("digest", String, primary_key=True),
    Column("place", Integer, nullable=False),  # the latest has the highest; 0 if it came out of its turn
    Column("written_at", Instant, nullable=False),
    Column("imported_on", Date, nullable=False),
    Column("erasures", Integer, nullable=False),  # how many people had been erased by then
)

erased_names = Table(
    "erased_names",
    metadata,
    bank_column(primary_key=True),
    Column("digest", String, primary_key=True),
)
