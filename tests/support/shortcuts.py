"""Work that thousands of tests would repeat with the same result is done once, by the real code.

A subprocess takes none of these shortcuts, and nor does a model outside the user's cache.
"""

import gc
import inspect
import pickle
import sqlite3
from contextlib import closing
from functools import cache, wraps
from hashlib import sha256
from importlib.metadata import version
from threading import Lock

import pytest
from pwdlib import PasswordHash
from pwdlib.hashers.argon2 import Argon2Hasher
from sqlalchemy import event
from sqlalchemy.util import LRUCache

from counterfoil.administration.witness import Witness
from counterfoil.assistant.skills.skill import skills_in
from counterfoil.base.settings import Settings
from counterfoil.language.encoders import networks
from counterfoil.language.encoders.store import digest_of_files
from counterfoil.storage import database as storage
from counterfoil.storage.migrations import migrate, require_known


@pytest.fixture(scope="session", autouse=True)
def shortcuts(request, tmp_path_factory):
    gc.freeze()  # or each full collection walks every imported library
    gc.set_threshold(20_000)
    outputs = request.config.cache.mkdir("encoders") / "outputs.sqlite"
    with pytest.MonkeyPatch.context() as patch, closing(_Outputs(outputs)) as kept:
        _run_networks_once(patch, kept)
        _compile_statements_once(patch)
        _migrate_once(patch, tmp_path_factory.mktemp("schema") / "migrated.db")
        patch.setattr(PasswordHash, "recommended", lambda: PasswordHash([Argon2Hasher(1, 8, 1)]))
        patch.setattr("counterfoil.answering.skills_in", cache(skills_in))
        yield


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown():
    """An app that a fixture closes writes no witness file into a home that nobody will open again."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Witness, "catch_up", lambda _: None)
        return (yield)


class _Outputs:
    """Shared by the workers, and kept between runs until `--cache-clear`."""

    def __init__(self, file):
        self._file = sqlite3.connect(file, timeout=60, isolation_level=None, check_same_thread=False)
        self._file.executescript("PRAGMA synchronous=OFF; CREATE TABLE IF NOT EXISTS outputs (key PRIMARY KEY, value)")
        self._lock = Lock()
        self.close = self._file.close

    def get(self, question, work):
        key = sha256(ascii(question).encode()).digest()
        with self._lock:
            rows = self._file.execute("SELECT value FROM outputs WHERE key = ?", [key]).fetchall()
        if rows:
            return pickle.loads(rows[0][0])
        value = work()
        with self._lock:
            self._file.execute("INSERT OR IGNORE INTO outputs VALUES (?, ?)", [key, pickle.dumps(value)])
        return value


def _run_networks_once(patch, kept):
    """By whole calls, since a text's vector depends a little on the others in its batch."""
    models, load = Settings().cache / "models", networks._Network
    method = inspect.getsource(networks), version("ctranslate2"), version("tokenizers"), version("numpy")

    @cache
    def shared(folder):
        network = load(folder)
        files = digest_of_files(folder, ["model.bin", "tokenizer.json", "facts.json"])
        network.identity = sha256(ascii((files, method)).encode()).hexdigest()
        return network

    def remembering(run):
        @wraps(run)
        def recall(self, texts):
            if identity := getattr(self._network, "identity", None):
                return kept.get((identity, run.__name__, list(texts)), lambda: run(self, texts))
            return run(self, texts)

        return recall

    patch.setattr(networks, "_Network", lambda folder: (shared if folder.parent == models else load)(folder))
    for kind, name in ((networks.Embedder, "embed"), (networks.Embedder, "embed_words"), (networks.Reranker, "score")):
        patch.setattr(kind, name, remembering(getattr(kind, name)))


class _Statements(LRUCache):
    """SQLAlchemy begins each key with the engine's own dialect object, which would keep engines apart."""

    def get(self, key, default=None):
        return super().get(key[1:], default)

    def __setitem__(self, key, value):
        super().__setitem__(key[1:], value)


def _compile_statements_once(patch):
    statements, create = _Statements(3000), storage._create_engine

    def create_engine(url):
        engine = create(url)
        if engine.dialect.name == "sqlite":
            engine.update_execution_options(compiled_cache=statements)
            for is_first in (True, False):  # before and after the engine's own pragmas
                event.listen(engine, "connect", lambda made, _: made.execute("PRAGMA synchronous=OFF"), insert=is_first)
        return engine

    patch.setattr(storage, "_create_engine", create_engine)


def _migrate_once(patch, file):
    """An empty SQLite database of an app or a backup gets a copy of one that the migrations made."""
    with closing(storage.Database(f"sqlite:///{file}")) as first:
        migrate(first)

    def copy_or_migrate(database, to="head"):
        with database.read() as connection:
            is_wanted = database.is_sqlite and to in ("head", require_known(None))
            if is_wanted and not connection.exec_driver_sql("SELECT count(*) FROM sqlite_master").scalar():
                with closing(sqlite3.connect(file)) as migrated:
                    migrated.backup(connection.connection.driver_connection)
        migrate(database, to)

    for module in ("answering", "administration.backups"):
        patch.setattr(f"counterfoil.{module}.migrate", copy_or_migrate)
