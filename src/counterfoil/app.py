"""Builds the object graph. The doors ask it for services, and nothing else knows how they fit together."""

from collections.abc import Collection, Iterable
from datetime import timedelta
from types import ModuleType, TracebackType
from typing import Self

from counterfoil.administration.draft_trials import DraftTrials
from counterfoil.administration.erasure import Erasure
from counterfoil.administration.folders.importer import BankImporter
from counterfoil.administration.kept_cases import KeptCases
from counterfoil.administration.metrics import Metrics
from counterfoil.administration.personal_data import PersonalData
from counterfoil.administration.policy_changes import PolicyChanges
from counterfoil.administration.retention import Retention
from counterfoil.administration.rewinding import Rewinding
from counterfoil.administration.rule_trials import RuleTrials
from counterfoil.administration.service_trials import ServiceTrials
from counterfoil.administration.witness import Witness
from counterfoil.approvals.approval import Approval
from counterfoil.approvals.own_actions import OwnActions
from counterfoil.approvals.proposals import Proposals
from counterfoil.approvals.redemption import Executor, Redemption
from counterfoil.approvals.review import Reviews
from counterfoil.approvals.scheduled_payments import ScheduledPayments
from counterfoil.approvals.staff_actions import StaffActions
from counterfoil.approvals.withdrawals import WITHDRAW_CASE, Withdrawals
from counterfoil.assistant import skills as built_in_skills
from counterfoil.assistant.assistant import Assistant
from counterfoil.assistant.model.client import LanguageModel
from counterfoil.assistant.model.engine import ModelEngine
from counterfoil.assistant.model.settings import ModelSettings
from counterfoil.assistant.records.cache import RecordCache
from counterfoil.assistant.skills.portal import Screens
from counterfoil.assistant.skills.registry import Registry
from counterfoil.assistant.skills.remote.status import ServerStatuses
from counterfoil.assistant.skills.remote.tools import RemoteTools
from counterfoil.assistant.skills.remote.writes import RemoteWrites
from counterfoil.assistant.skills.services.delivery import ServiceDelivery
from counterfoil.assistant.skills.services.source import ServiceSkills
from counterfoil.assistant.skills.skill import LEDGER, skills_in
from counterfoil.assistant.skills.turn import Services
from counterfoil.assistant.understanding.catalogue import Catalogues
from counterfoil.assistant.understanding.intents import Classifiers
from counterfoil.audit.log import AuditLog
from counterfoil.audit.seals import Seals
from counterfoil.banking.arrivals import Arrivals
from counterfoil.banking.cores import Cores
from counterfoil.banking.loading import LedgerLoader
from counterfoil.banking.servers import Servers
from counterfoil.banking.staff_reads import StaffReads
from counterfoil.base.clock import Clock
from counterfoil.base.settings import Settings
from counterfoil.base.threads import ThreadPool, in_thread
from counterfoil.cases.cases import Cases
from counterfoil.cases.contacts import Contacts
from counterfoil.cases.hand_over import HandOver
from counterfoil.cases.notices import Notices
from counterfoil.cases.queue import CaseQueue
from counterfoil.cases.tokens import HandOffTokens
from counterfoil.conversations.conversations import Conversations
from counterfoil.conversations.feedback import Feedback
from counterfoil.conversations.proofs import Proofs
from counterfoil.conversations.tables import exchanges
from counterfoil.conversations.traces import Traces
from counterfoil.conversations.transcripts import Transcripts
from counterfoil.extensions import load_extensions
from counterfoil.identity.audit_trail import AuditTrail
from counterfoil.identity.banks import Banks
from counterfoil.identity.customer_tokens import CustomerSignIn
from counterfoil.identity.invitations import Invitations
from counterfoil.identity.keys import Keys
from counterfoil.identity.launch import Launch
from counterfoil.identity.oidc import StaffSignIn
from counterfoil.identity.scope import Scope
from counterfoil.identity.sign_in import SignIn
from counterfoil.identity.users import Users
from counterfoil.jobs.queue import Jobs
from counterfoil.jobs.worker import Handler, Worker
from counterfoil.knowledge.services import Knowledge
from counterfoil.language.encoders import Encoders
from counterfoil.services.details import Details
from counterfoil.services.store import BankServices
from counterfoil.storage.database import Database
from counterfoil.storage.migrations import migrate

_TURN_SECONDS = 15


class App:
    def __init__(
        self,
        settings: Settings,
        *,
        demo: bool = False,
        clock: Clock | None = None,
        encoders: Encoders | None = None,
        catalogues: Catalogues | None = None,
        model: ModelSettings | None = None,
        extensions: Iterable[ModuleType | str] = (),
    ) -> None:
        """A trial that builds many apps hands each the same `encoders` and `catalogues`, which are slow to load."""
        self.settings = settings
        self._added = added = load_extensions([*settings.extensions.replace(",", " ").split(), *extensions])
        self.clock = clock = clock or Clock(settings.today)
        self.database = database = Database(settings.database)
        migrate(database)
        self.encoders = encoders or Encoders(settings)
        self.jobs = Jobs(database, clock)
        self.audit = AuditLog(database, clock)

        self.keys = keys = Keys.load(settings, database)
        self.seals = Seals(database, clock, keys.signer)
        self.audit_trail = AuditTrail(database, exchanges)
        self.banks = Banks(database, clock)
        self.launch = Launch(database, self.banks)
        self.users = Users(database, clock)
        self.sign_in = SignIn(database, clock, keys, demo=demo)
        self.invitations = Invitations(database, clock, keys, self.sign_in)
        self.staff_sign_in = StaffSignIn(database, clock, keys, self.sign_in)
        self.customer_sign_in = CustomerSignIn(database, clock, self.sign_in)

        self.servers = Servers(keys, clock)
        self.cores = Cores(database, clock, self.servers)
        self.remote_tools = RemoteTools(self.servers)
        self.server_statuses = ServerStatuses(self.cores, self.servers, self.remote_tools)
        self.loader = LedgerLoader(database, clock)
        self.arrivals = Arrivals(database, clock, self.cores)
        self.knowledge = Knowledge(database, clock, self.encoders)
        self.bank_services = BankServices(database, clock, self.knowledge.library)
        self.importer = BankImporter(
            database, clock, self.knowledge.library, self.knowledge.rules, self.cores, self.encoders
        )

        self.conversations = Conversations(database, clock)
        self.metrics = Metrics(database, clock)
        self.transcripts = Transcripts(database, clock, self.audit, on_recorded=self.metrics.count_turn)
        self.feedback = Feedback(database)
        self.traces = Traces(database, self.audit)
        self.proofs = Proofs(database, self.traces, keys.signer)

        self.kept_cases = KeptCases(database, clock, self.audit, self.traces)
        self.policy_changes = PolicyChanges(database, clock, self.knowledge.previews, self.kept_cases)

        self.cases = Cases(database, clock, self.audit, self.jobs)
        self.case_queue = CaseQueue(database, clock, self.audit, self.sign_in)
        self.contacts = Contacts(database, clock, self.audit, self.jobs, keys)
        self.service_details = Details(database, clock, keys)
        self.hand_off_tokens = HandOffTokens(database, clock, self.audit, self.banks, keys)

        erasure = Erasure(database, clock, self.cores, self.knowledge.unanswered)
        self.personal_data = PersonalData(database, clock, self.contacts, self.service_details, erasure)
        self.rewinding = Rewinding(database, clock, keys, erasure)
        self.witness = Witness(settings.home, database, clock, keys.signer)
        self.retention = Retention(database, clock, self.knowledge.unanswered)

        self._service_delivery = ServiceDelivery(
            self.bank_services,
            self.knowledge.library,
            self.service_details,
            self.cores,
            self.cases,
            self.servers,
            keys,
            clock,
        )
        self.proposals = Proposals(database, clock, self.audit)
        self.redemption = Redemption(database, clock, self.audit, self.proposals, self.transcripts, self._executor_for)
        self.staff_actions = StaffActions(database, clock, self.cores, self.cases, self.case_queue)
        self.reviews = Reviews(database, clock, self.staff_actions)
        self.scheduled_payments = ScheduledPayments(database, clock, self.cores, self.transcripts)

        self.reranking = ThreadPool("the search of documents", threads=2, queue=64)
        skills = [*skills_in(built_in_skills), *added.skills]
        services = Services(
            clock=clock,
            cores=self.cores,
            knowledge=self.knowledge,
            reranking=self.reranking,
            proposals=self.proposals,
            cases=self.cases,
            hand_over=HandOver(database, clock, self.audit),
            hand_off_tokens=self.hand_off_tokens,
            transcripts=self.transcripts,
            feedback=self.feedback,
            case_queue=self.case_queue,
            records=StaffReads(database),
            screens=Screens(
                self.encoders, clock, [(s.permission, s.description) for s in skills if s.system == LEDGER]
            ),
            record_cache=RecordCache(),
            details=self.service_details,
        )
        self.skills = Registry(services, self.audit, skills, [self.remote_tools, ServiceSkills(self.bank_services)])
        self.catalogues = catalogues or Catalogues(
            self.encoders, Classifiers(self.encoders, settings.cache / "intents")
        )
        embedding = ThreadPool("understanding", threads=2, queue=256)
        model = model or ModelSettings.from_environment()
        self.model = LanguageModel(model, self.clock) if model.model else None
        engine = ModelEngine(self.model, database, clock) if self.model else None
        self.turn_seconds = settings.turn_timeout or max(_TURN_SECONDS, model.model_timeout if self.model else 0)
        self.assistant = Assistant(
            self.skills, self.conversations, self.catalogues, embedding, self.turn_seconds, engine
        )
        self.service_trials = ServiceTrials(self.skills, self.assistant, self.encoders)
        self.rule_trials = RuleTrials(database, self.audit, self.sign_in, self.cores, self.knowledge.rules)
        self.draft_trials = DraftTrials(self.assistant, self.knowledge)
        self.worker = self._worker()

    def warm_up(self) -> None:
        """Loads the models and each bank's index, so that no customer waits for them."""
        self.encoders.embedder()
        self.encoders.reranker()
        for bank in self.banks.all():
            visitor = self.sign_in.scope_for(bank.id, None)
            self.catalogues.for_scope(visitor, self.skills.built_in.values()).guess("hello")
            self.knowledge.answerer.warm_up(visitor)

    async def reach_out(self) -> None:
        """Meets each bank's own servers, and learns their tools' wordings, before a customer has to wait for that."""
        for bank in await in_thread(self.banks.all):
            scope = await in_thread(self.sign_in.scope_for, bank.id, None)
            await self.server_statuses.of_bank(await in_thread(self.banks.console_scope, bank.id))
            await in_thread(self.catalogues.for_scope, scope, (await self.skills.of_bank(scope)).values())

    def lacking_their_clauses(self, scope: Scope, documents: Collection[str] | None = None) -> list[str]:
        """Warnings of the fee rules and services that the documents no longer bear out."""
        return [*self.knowledge.rules.warnings(scope, documents), *self.bank_services.warnings(scope, documents)]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, at: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        self.witness.close()
        self.database.close()

    def _executor_for(self, scope: Scope, approval: Approval) -> Executor:
        if RemoteWrites.handles(approval):
            return RemoteWrites(self.servers)
        if ServiceDelivery.handles(approval):
            return self._service_delivery
        if approval.action in self._added.executors:
            return self._added.executors[approval.action]
        if approval.action == WITHDRAW_CASE:
            return Withdrawals(self.cases)
        if approval.needs_checker:
            return self.staff_actions
        return OwnActions(self.cores, self.cases)

    def _worker(self) -> Worker:
        notices = Notices(
            self.database, self.clock, self.banks, self.keys, self.hand_off_tokens, self.settings.smtp_url
        )
        recurring: dict[str, tuple[timedelta, Handler]] = {
            "retention": (timedelta(minutes=15), lambda _: self.retention.sweep()),
            "cases.reencrypt": (timedelta(minutes=15), lambda _: self.contacts.stored.reencrypt()),
            "services.reencrypt": (timedelta(minutes=15), lambda _: self.service_details.stored.reencrypt()),
            "websites.due": (timedelta(minutes=5), lambda _: self.knowledge.websites.queue_due()),
            "imports.finish": (timedelta(minutes=1), lambda _: self.importer.journal.finish_abandoned()),
            "schedules.due": (timedelta(seconds=30), lambda _: self.scheduled_payments.make_due()),
            "audit.seal": (timedelta(seconds=10), lambda _: self.seals.seal_all()),
            "approvals.reconcile": (timedelta(seconds=20), lambda _: self.redemption.reconcile(self.sign_in.scope_for)),
        }
        handlers = {kind: handler for kind, (_, handler) in recurring.items()}
        every = {kind: pause for kind, (pause, _) in recurring.items()}
        handlers |= {**self.knowledge.job_handlers, **notices.handlers}
        return Worker(self.jobs, handlers, every=every, attempts=notices.attempts)
