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
from counterfoil.storage.database import Database
from counterfoil.storage.migrations import SchemaIsNewer, migrate, schema_revision
from counterfoil.storage.schema import metadata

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
