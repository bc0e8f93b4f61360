"""Removes one customer from every table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import timedelta

from sqlalchemy import Connection, delete, select, update

from counterfoil.administration.erased_names import ErasedNames
from counterfoil.administration.folders.journal import Journal
from counterfoil.administration.holdings import Holdings, Rows
from counterfoil.administration.mentions import Mentions
from counterfoil.administration.tables import kept_cases
from counterfoil.approvals.approval import UNSETTLED
from counterfoil.approvals.tables import approvals
from counterfoil.audit.log import AuditLog
from counterfoil.audit.tables import entries
from counterfoil.banking.cores import Cores
from counterfoil.banking.tables import account_owners, accounts, cards, schedules, transactions, transfers
from counterfoil.base.clock import Clock
from counterfoil.base.errors import Conflict
from counterfoil.cases.case import CaseStatus, masked
from counterfoil.cases.notices import notices_of
from counterfoil.cases.tables import case_contacts, case_notes, cases
from counterfoil.conversations.tables import conversations, exchanges, preferences
from counterfoil.identity.banks import Banks
from counterfoil.identity.keys import Keys
from counterfoil.identity.people import User
from counterfoil.identity.scope import Scope
from counterfoil.identity.users import Users
from counterfoil.jobs.tables import jobs
from counterfoil.knowledge.tables import questions
from counterfoil.knowledge.unanswered import Unanswered
from counterfoil.knowledge.wordings import reword_answers
from counterfoil.services.tables import service_details
from counterfoil.storage.database import Database
from counterfoil.storage.edits import make
from counterfoil.storage.spool import batches
from counterfoil.storage.time_limits import unhurried

_DELETED = (
    *(exchanges, conversations, preferences, kept_cases),
    *(service_details, approvals, case_notes, case_contacts, cases, schedules),
)
_LONGEST_TURN = timedelta(minutes=5)
_IDS_AT_ONCE = 1000


class Erasure:
    def __init__(self, database: Database, clock: Clock, keys: Keys, cores: Cores, unanswered: Unanswered) -> None:
        self._database = database
        self._clock = clock
        self._keys = keys
        self._cores = cores
        self._unanswered = unanswered
        self._audit = AuditLog(database, clock)
        self._banks = Banks(database, clock)
        self._users = Users(database, clock)
        self._journal = Journal(database, clock)

    def erase(self, scope: Scope, user: User, *, is_repeat: bool = False) -> dict[str, int]:
        """All or nothing. Counts what went, by table. In a repeat, what a backup shows as open was settled since."""
        held, began = Holdings(scope.bank.id, user), self._clock.now()
        self._journal.make_way(scope.bank.id)  # an import under way holds their rows, and counts on them
        with unhurried(), self._database.read() as connection:  # the long search keeps no turn waiting
            records = (held.ids(table) for table in (accounts, cards, transactions, cases))
            mentions = Mentions(scope.bank.id, user, [each for ids in records for each in connection.scalars(ids)])
            mentions.search(connection)
        with unhurried(), self._database.write() as connection:
            mentions.search(connection, since=began - _LONGEST_TURN)
            gone = Counter(answers_reworded=self._reword_answers(connection, scope, held, mentions))
            for rows in (held, *_in_batches(scope, mentions)):
                gone.update(self._remove(connection, scope, rows, is_repeat))
            gone["notes_reworded"] = _reword_notes(connection, scope, mentions)
            names = ErasedNames(connection, scope.bank.id, self._keys)
            names.add_customer(user)
            if not self._cores.is_system_of_record(scope.bank):
                gone[accounts.name] = len(dropped := _drop_copied_accounts(connection, scope, held))
                for account_id in dropped:
                    names.add_account(account_id)
            make(self._database, scope.bank.id, names.edits.written())
            self._users.erase(scope, user.id)
            settings = self._banks.get(scope.bank.id).settings
            if {user.email, user.customer_id} & {*settings.pilot}:
                others = [each for each in settings.pilot if each not in (user.email, user.customer_id)]
                self._banks.set_mode(scope, settings.mode, others)
        return dict(gone)

    def _reword_answers(self, connection: Connection, scope: Scope, held: Holdings, mentions: Mentions) -> int:
        """The answers are the bank's, and go on matching by what is left of the question."""
        asked = set(connection.scalars(select(questions.c.text).where(held[questions])))

        def reword(wording: str) -> str:
            blanked = mentions.without_them(wording, is_their_own=wording in asked)
            return masked(scope.bank, blanked) if wording in asked or blanked != wording else wording

        if changed := reword_answers(connection, scope.bank.id, reword):
            # The first release named an answer by its question.
            names = {each.file_name.removesuffix(".json") for each in changed} - {each.document for each in changed}
            self._audit.erase_where(scope, entries.c.subject.in_(names))
            self._banks.touch(scope)
        return len(changed)

    def _remove(self, connection: Connection, scope: Scope, rows: Rows, is_repeat: bool) -> dict[str, int]:
        # A payment, a turn or an approval that is under way either ends before this, or finds its row gone.
        for table in (schedules, conversations, approvals):
            connection.execute(rows.ids(table).with_for_update())
        if not is_repeat:
            _require_nothing_open(connection, rows)
        gone = {entries.name: self._audit.erase_where(scope, rows[entries])}
        gone[questions.name] = self._unanswered.erase(scope, rows[questions])
        connection.execute(delete(jobs).where(notices_of(scope.bank.id, rows.ids(cases))))
        return gone | {table.name: connection.execute(delete(table).where(rows[table])).rowcount for table in _DELETED}


def _in_batches(scope: Scope, mentions: Mentions) -> Iterator[Rows]:
    for table, ids in mentions.found.items():
        for some in batches(ids, _IDS_AT_ONCE):
            yield Rows(scope.bank.id, {table: table.c.id.in_(some)})


def _reword_notes(connection: Connection, scope: Scope, mentions: Mentions) -> int:
    """A note on somebody else's case stays, for that case."""
    notes = select(case_notes.c.id, case_notes.c.text).where(case_notes.c.bank_id == scope.bank.id)
    changed = {id_: new for id_, text in connection.execute(notes) if (new := mentions.without_them(text)) != text}
    for note_id, text in changed.items():
        connection.execute(update(case_notes).filter_by(id=note_id).values(text=text))
    return len(changed)


def _require_nothing_open(connection: Connection, rows: Rows) -> None:
    if unsettled := connection.scalar(rows.ids(approvals).where(approvals.c.status.in_(UNSETTLED))):
        raise Conflict(f"The outcome of the approval {unsettled} is not known yet. Try again once it is settled.")
    if still_open := connection.scalars(rows.ids(cases).where(cases.c.status != CaseStatus.CLOSED)).all():
        raise Conflict(
            f"The bank still owes this customer an answer. Close these cases first: {', '.join(still_open)}."
        )


def _drop_copied_accounts(connection: Connection, scope: Scope, held: Holdings) -> Sequence[str]:
    """A joint account stays for its other holder. So does one with a transfer made here, which is no copy."""
    owned = connection.scalars(
        delete(account_owners).where(held[account_owners]).returning(account_owners.c.account_id)
    )
    in_use = (
        select(column).where(column.table.c.bank_id == scope.bank.id)
        for column in (account_owners.c.account_id, transfers.c.from_account_id, transfers.c.to_account_id)
    )
    unused = (accounts.c.id.in_(owned.all()), *(accounts.c.id.not_in(ids) for ids in in_use))
    dropping = delete(accounts).where(accounts.c.bank_id == scope.bank.id, *unused)
    return connection.scalars(dropping.returning(accounts.c.id)).all()
