"""Fills a new database from a backup, less whatever has been revoked since."""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from sqlalchemy import insert, make_url, select
from sqlalchemy.exc import DatabaseError

from counterfoil.administration import witness_file
from counterfoil.administration.backups import Origin, clear_leftovers, opened
from counterfoil.administration.erased_names import key_stored_names
from counterfoil.administration.erasure import Erasure
from counterfoil.administration.revocations import RESTORED, Revocations, read_revocations
from counterfoil.administration.rewinding import Rewinding
from counterfoil.administration.witness import Witness
from counterfoil.audit.log import AuditLog
from counterfoil.banking.cores import Cores
from counterfoil.banking.servers import Servers
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Conflict, NotFound
from counterfoil.base.settings import Settings
from counterfoil.identity.banks import Banks
from counterfoil.identity.keys import Keys
from counterfoil.knowledge.services import Knowledge
from counterfoil.language.encoders import Encoders
from counterfoil.storage.copying import read_rows, write_rows
from counterfoil.storage.database import Database, DatabaseUnavailable
from counterfoil.storage.migrations import migrate, schema_revision
from counterfoil.storage.time_limits import unhurried


@dataclass(frozen=True, slots=True)
class RestoredBank:
    slug: str
    last_activity: datetime
    is_held: bool
    """Nothing could say what was revoked since, so nobody is let in."""
    repeated: dict[str, int]


@dataclass(frozen=True, slots=True)
class Restored:
    banks: list[RestoredBank]
    rows: int


def restore(
    path: Path,
    database: Database,
    settings: Settings,
    clock: Clock,
    *,
    replaces: str | None = None,
    nothing_since: bool = False,
    may_revive: bool = False,
) -> Restored:
    """All or nothing, into a database with no bank. `replaces` is the lost installation's home or database URL."""
    migrate(database)
    _require_empty(database, clock)
    clear_leftovers(path.parent, settings.home)
    with opened(path, settings) as (backup, origin):
        keys, audit, banks = Keys.load(settings, backup), AuditLog(backup, clock), Banks(backup, clock)
        cores, knowledge = Cores(backup, clock, Servers(keys, clock)), Knowledge(backup, clock, Encoders(settings))
        key_stored_names(backup, keys)
        rewinding = Rewinding(backup, clock, keys, Erasure(backup, clock, keys, cores, knowledge.unanswered))
        sources, restored = _Sources(settings.home, database, origin, replaces), []
        for bank in banks.all():
            with backup.read() as connection:
                then = read_revocations(connection, bank.id, only=())
            assert then
            later = sources.later_than(bank.id, then)
            is_all_known = nothing_since or any(each.is_latest for each in later)
            if not (is_all_known or may_revive):
                raise Conflict(
                    f"Nothing was restored: no database or witness here knows whom {bank.id} erased after this backup, "
                    "and they would come back. Name the earlier home or database with --replaces. If every server "
                    "was stopped before the backup, add --nothing-since. Or else add --revive-erased, and repeat "
                    "those erasures from your own records."
                )
            repeated = rewinding.settle(bank.id, later, is_all_known=is_all_known)
            rewinding.accept(bank.id)
            audit.record(banks.console_scope(bank.id), RESTORED, bank.id, held=not is_all_known, **repeated)
            restored.append(RestoredBank(bank.id, then.until, not is_all_known, repeated))
        with unhurried(), database.write() as target, backup.snapshot() as source:
            _require_empty(database, clock)
            rows = write_rows(target, read_rows(source, ours=source), ours=source)
    if not all(bank.is_held for bank in restored):  # or else its hold would pass to every later restore
        sources.name_the_heir()
    Witness(settings.home, database, clock, keys.signer).close()
    return Restored(restored, rows)


def _require_empty(database: Database, clock: Clock) -> None:
    if present := Banks(database, clock).all():
        raise Conflict(
            f"This database holds the bank {present[0].id}, and a restore overwrites nothing. "
            "Point COUNTERFOIL_DATABASE_URL at a new database, or COUNTERFOIL_HOME at a new folder."
        )


class _Sources:
    """Whatever may have outlived a backup: the database that it came from, and the witnesses of that."""

    def __init__(self, home: Path, target: Database, origin: Origin | None, replaces: str | None) -> None:
        self._home = home.resolve()
        homes = [self._home, *([Path(origin.home)] if origin else [])]
        self._named = replaces if replaces and "://" in replaces else None
        self._named_home: Path | None = None
        if replaces and not self._named:
            if not Path(replaces).is_dir():
                raise NotFound(f"{replaces} is no folder. Give the earlier home, or the earlier database's URL.")
            self._named_home = Path(replaces).resolve()
            homes.append(self._named_home)
        self._files: list[Path] = []
        for each in homes:  # which grows
            for path in _witness_files(each):
                if path not in self._files:
                    self._files.append(path)
                    with suppress(DatabaseUnavailable), witness_file.reading(path) as file:
                        homes += map(Path, file.scalars(select(witness_file.heirs.c.home)))
        self._urls = {*map(_url_in, homes), *filter(None, [_reachable(origin, target) if origin else None])}

    def later_than(self, slug: str, backup: Revocations) -> list[Revocations]:
        """A source that was itself restored since may be a drill, beside which the real one went on."""
        found = [
            replace(each, is_latest=False) if each.restored_at and each.restored_at > backup.until else each
            for each in _read_all(slug, self._urls, self._files)
            if each and _follows(each, backup)
        ]
        if self._named:
            if not ((named := _in_database(self._named, slug)) and _follows(named, backup)):
                raise Conflict(f"The database that --replaces names holds no later state of {slug}. Check its URL.")
            found.append(named)
        if home := self._named_home:
            held = _read_all(slug, [_url_in(home)], _witness_files(home))
            if not any(each and _follows(each, backup) for each in held):
                raise Conflict(f"{home}, which --replaces names, holds no later state of {slug}. Name another home.")
        return found

    def name_the_heir(self) -> None:
        for path in self._files:
            with suppress(DatabaseUnavailable), closing(witness_file.open_file(path)) as file, file.write() as writing:
                writing.execute(insert(witness_file.heirs).prefix_with("OR IGNORE"), {"home": str(self._home)})


def _read_all(slug: str, urls: Iterable[str], witness_files: Iterable[Path]) -> Iterator[Revocations | None]:
    for url in urls:
        with suppress(DatabaseUnavailable, OSError):
            yield _in_database(url, slug)
    for path in witness_files:
        with suppress(DatabaseUnavailable), witness_file.reading(path) as file:
            yield witness_file.load(file, slug)


def _url_in(home: Path) -> str:
    return f"sqlite:///{home / 'counterfoil.db'}"


def _witness_files(home: Path) -> list[Path]:
    try:
        return witness_file.files_in(home)
    except OSError:
        return []


def _follows(source: Revocations, backup: Revocations) -> bool:
    return source.bank_created_at == backup.bank_created_at and source.until >= backup.until


def _reachable(origin: Origin, target: Database) -> str | None:
    """A backup holds no password, so another server is asked only if it is named."""
    was, now = make_url(origin.database), target.engine.url
    if was.get_backend_name() == "sqlite":
        return origin.database
    is_beside = not target.is_sqlite and (was.host, was.port) == (now.host, now.port)
    return now.set(database=was.database).render_as_string(hide_password=False) if is_beside else None


def _in_database(url: str, slug: str) -> Revocations | None:
    if url.startswith("sqlite:///") and not Path(url.removeprefix("sqlite:///")).is_file():
        return None
    try:
        with closing(Database(url)) as database, unhurried(), database.snapshot() as connection:
            return read_revocations(connection, slug) if schema_revision(connection) else None
    except DatabaseError:  # such as a user who may not read its tables
        raise DatabaseUnavailable("The earlier database can't be read. Check the user in its URL.") from None
