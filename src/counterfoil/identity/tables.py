from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    CheckConstraint,
    Column,
    Date,
    Double,
    Index,
    Integer,
    String,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from counterfoil.storage.schema import Instant, bank_column, metadata

secret_key = Table(
    "secret_key",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    # The public halves of the signing keys that came before this one, oldest first.
    Column("retired", JSON, nullable=False),
    # The lasting key, encrypted under the secret key and bound to `retired`.
    Column("proof", String, nullable=False),
    CheckConstraint("id = 1", name="one_row"),
)

banks = Table(
    "banks",
    metadata,
    Column("id", String, primary_key=True),
    Column("settings", JSON, nullable=False),
    # The mode and pilot list that an admin chose, kept apart so that importing the folder again doesn't undo them.
    Column("chosen_mode", JSON(none_as_null=True)),
    Column("revision", Integer, nullable=False),
    Column("demo", Boolean, nullable=False),
    # A token is good only while it carries this value. It is random, so a restore can't bring a later one round again.
    Column("token_stamp", String, nullable=False),
    Column("created_at", Instant, nullable=False),
)

users = Table(
    "users",
    metadata,
    Column("id", String, primary_key=True),
    bank_column(),
    Column("email", String),
    Column("customer_id", String),
    # The issuer and subject by which the staff's identity provider knows this person.
    Column("provider_id", String),
    # The address that the provider last gave, verified or not. It finds the user for an admin, and proves nothing.
    Column("provider_address", String),
    Column("name", String, nullable=False),
    Column("birth_date", Date),
    Column("role", String, nullable=False),
    # The role in the last import. An import changes `role` only when this changes.
    Column("imported_role", String),
    Column("password_hash", String),
    # A `Provenance`. It describes the password, so whatever carries one over must carry the other.
    Column("provenance", JSON(none_as_null=True)),
    Column("demo", Boolean, nullable=False),
    Column("token_stamp", String, nullable=False),
    Column("created_at", Instant, nullable=False),
    Column("disabled_at", Instant),
    # Disabled because a complete export left them out, and so enabled again by one that has them.
    Column("dropped", Boolean, nullable=False, server_default=false()),
    UniqueConstraint("bank_id", "email"),
    UniqueConstraint("bank_id", "customer_id"),
    UniqueConstraint("bank_id", "provider_id"),
    Index(None, "bank_id", "role"),
    Index(None, "bank_id", "name"),
    Index(None, "bank_id", "provider_address"),
)

revoked_tokens = Table(
    "revoked_tokens",
    metadata,
    bank_column(primary_key=True),
    Column("token_id", String, primary_key=True),
    Column("expires_at", Instant, nullable=False, index=True),
)

password_attempts = Table(
    "password_attempts",
    metadata,
    bank_column(primary_key=True),
    # A keyed digest of the address that was typed, whether or not a user has it, and of where the try came from.
    Column("allowance", String, primary_key=True),
    Column("slot", Integer, primary_key=True, autoincrement=False),
    Column("expires_at", Instant, nullable=False, index=True),
)

exchanged_tokens = Table(
    "exchanged_tokens",
    metadata,
    bank_column(primary_key=True),
    Column("token_id", String, primary_key=True),
    # The bank's and the user's, when this JWT of the bank's site was first exchanged.
    Column("stamps", JSON, nullable=False),
    Column("expires_at", Instant, nullable=False, index=True),
)

provider_sessions = Table(
    "provider_sessions",
    metadata,
    bank_column(primary_key=True),
    Column("id", String, primary_key=True),
    Column("user_id", String, nullable=False),
    # The provider's tokens, encrypted.
    Column("sealed", Text, nullable=False),
    Column("confirmed_at", Instant, nullable=False),
    # Set while one request asks the provider, since a refresh token may work only once.
    Column("claimed_until", Instant),
    Column("expires_at", Instant, nullable=False, index=True),
)

# Used on PostgreSQL only. A key is a keyed digest of a caller, an address or a bank.
recent_requests = Table(
    "recent_requests",
    metadata,
    Column("key", String, primary_key=True),
    Column("number", BigInteger, primary_key=True),
    Column("at", Double, nullable=False),
)
