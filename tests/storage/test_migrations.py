from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path
from subprocess import run
from sys import executable

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text

import counterfoil
from counterfoil.audit.log import AuditLog
from counterfoil.banking.tables import ledger_histories
from counterfoil.identity.people import new_user_row
from counterfoil.identity.provenance import Provenance
from counterfoil.identity.scope import Scope
from counterfoil.identity.tables import users
from counterfoil.identity.users import find_user
from counterfoil.storage.database import Database
from counterfoil.storage.migrations import SchemaIsNewer, is_up_to_date, migrate, schema_revision
from counterfoil.storage.schema import metadata
from tests.support.people import make_bank

MIGRATE = """
import sys
from counterfoil.storage.database import Database
from counterfoil.storage.migrations import migrate
migrate(Database(sys.argv[1]))
"""


def test_migrations_build_the_tables_that_the_rooms_declare(database):
    for tables in Path(counterfoil.__file__).parent.glob("*/tables.py"):
        import_module(f"counterfoil.{tables.parent.name}.tables")
    with database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_replicas_that_start_together_migrate_once(databases, database):
    url = databases.create_database()
    with ThreadPoolExecutor(3) as pool:
        results = list(pool.map(lambda _: run([executable, "-c", MIGRATE, url], capture_output=True), range(3)))
    assert [result.stderr for result in results] == [b""] * 3
    raced = Database(url)
    with raced.read() as theirs, database.read() as ours:
        assert schema_revision(theirs) == schema_revision(ours)
    raced.close()


def test_a_newer_schema_is_refused(database):
    with database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(SchemaIsNewer, match="newer release"):
        migrate(database)


def test_an_upgrade_learns_from_the_audit_log_who_set_up_whom(databases, clock):
    database = Database(databases.create_database())
    migrate(database, to="0011")
    bank = make_bank(database)
    history = [
        ("pat", "password.set", "deputy"),
        ("deputy", "password.set", "ola"),
        ("pat", "user.role_set", "ola"),
        ("pat", "password.set", "raj"),
        ("console", "password.reset", "raj"),
    ]
    with database.write() as connection:
        for name in ("ola", "raj"):
            row = new_user_row(bank.id, clock.now(), id=name, name=name, role="checker")
            connection.execute(users.insert().values({key: value for key, value in row.items() if value is not None}))
        for actor, action, subject in history:
            AuditLog(database, clock).record(Scope(bank, actor, "admin", clock.now().date()), action, subject)
    migrate(database)
    assert [find_user(database, bank.id, name).provenance for name in ("ola", "raj")] == [
        Provenance(invited_by=("deputy", "pat"), appointed_by=("pat",)),
        Provenance(),
    ]
    database.close()


def test_an_upgrade_keeps_the_sign_of_debits_and_the_days_that_were_missed(databases):
    database = Database(databases.create_database())
    migrate(database, to="0023")
    stored = (
        "INSERT INTO ledger_histories (bank_id, balances_on, gaps, rhythm) VALUES (:bank, '2026-10-07', :gaps, :rhythm)"
    )
    rhythm = '{"lag": 1, "debit_leads": {"money_out": -9}}'
    row = {"bank": make_bank(database).id, "gaps": '[["2026-10-05", "2026-10-06", 2]]', "rhythm": rhythm}
    with database.write() as connection:
        connection.execute(text(stored), row)
    migrate(database)
    with database.read() as connection:
        history = connection.execute(ledger_histories.select()).one()
    assert (history.debit_leads, history.gaps) == ({"money_out": -9}, [["2026-10-05", "2026-10-06", 0]])
    database.close()


def test_a_migrated_database_is_known_to_be_up_to_date(database):
    """It is if the migrations run in the order of their files' names."""
    assert is_up_to_date(database)
