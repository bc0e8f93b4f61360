"""Builds the object graph. The doors ask it for services, and nothing else knows how they fit together."""

from collections.abc import Collection, Iterable
from datetime import timedelta
from types import ModuleType

from counterfoil.administration.draft_trials import DraftTrials
from counterfoil.administration.erased_names import key_stored_names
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
from counterfoil.answering import Answering
from counterfoil.approvals.approval import Approval
from counterfoil.approvals.own_actions import OwnActions
from counterfoil.approvals.redemption import Executor, Redemption
from counterfoil.approvals.review import Reviews
from counterfoil.approvals.scheduled_payments import ScheduledPayments
from counterfoil.approvals.staff_actions import StaffActions
from counterfoil.approvals.withdrawals import WITHDRAW_CASE, Withdrawals
from counterfoil.assistant.model.settings import ModelSettings
from counterfoil.assistant.skills.remote.status import ServerStatuses
from counterfoil.assistant.skills.remote.writes import RemoteWrites
from counterfoil.assistant.skills.services.delivery import ServiceDelivery
from counterfoil.assistant.understanding.catalogue import Catalogues
from counterfoil.audit.seals import Seals
from counterfoil.banking.arrivals import Arrivals
from counterfoil.banking.loading import LedgerLoader
from counterfoil.base.clock import Clock
from counterfoil.base.errors import NotFound
from counterfoil.base.settings import Settings
from counterfoil.base.threads import in_thread
from counterfoil.cases.contacts import Contacts
from counterfoil.cases.notices import Notices
from counterfoil.conversations.proofs import Proofs
from counterfoil.conversations.tables import exchanges
from counterfoil.conversations.traces import Traces
from counterfoil.identity.audit_trail import AuditTrail
from counterfoil.identity.bank_settings import DEMO_LANGUAGES
from counterfoil.identity.customer_tokens import CustomerSignIn
from counterfoil.identity.invitations import Invitations
from counterfoil.identity.launch import Launch
from counterfoil.identity.oidc import StaffSignIn
from counterfoil.identity.scope import Scope
from counterfoil.identity.users import Users
from counterfoil.jobs.worker import Handler, Worker
from counterfoil.knowledge.drafts import READ_DRAFT
from counterfoil.knowledge.unanswered import GROUP_QUESTIONS
from counterfoil.knowledge.websites.websites import CHECK_WEBSITE
from counterfoil.language.encoders import Encoders


class App(Answering):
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
        super().__init__(
            settings,
            demo=demo,
            clock=clock,
            encoders=encoders,
            catalogues=catalogues,
            model=model,
            extensions=extensions,
        )
        database, clock, keys = self.database, self.clock, self.keys

        self.seals = Seals(database, clock, keys.signer)
        self.audit_trail = AuditTrail(database, exchanges)
        self.launch = Launch(database, self.banks)
        self.users = Users(database, clock)
        self.invitations = Invitations(database, clock, keys, self.sign_in)
        self.staff_sign_in = StaffSignIn(database, clock, keys, self.sign_in)
        self.customer_sign_in = CustomerSignIn(database, clock, self.sign_in)

        self.server_statuses = ServerStatuses(self.cores, self.servers, self.remote_tools)
        self.loader = LedgerLoader(database, clock)
        self.arrivals = Arrivals(database, clock, self.cores)
        self.importer = BankImporter(
            database, clock, keys, self.knowledge.library, self.knowledge.rules, self.cores, self.encoders
        )

        self.metrics = Metrics(database, clock)
        self.transcripts.on_recorded = self.metrics.count_turn
        self.traces = Traces(database, self.audit)
        self.proofs = Proofs(database, self.traces, keys.signer)

        self.kept_cases = KeptCases(database, clock, self.audit, self.traces)
        self.policy_changes = PolicyChanges(database, clock, self.knowledge.previews, self.kept_cases)

        self.contacts = Contacts(database, clock, self.audit, self.jobs, keys)

        key_stored_names(database, keys)
        erasure = Erasure(database, clock, keys, self.cores, self.knowledge.unanswered)
        self.personal_data = PersonalData(database, clock, self.contacts, self.service_details, erasure)
        self.rewinding = Rewinding(database, clock, keys, erasure)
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
        self.redemption = Redemption(database, clock, self.audit, self.proposals, self.transcripts, self._executor_for)
        self.staff_actions = StaffActions(database, clock, self.cores, self.cases, self.case_queue)
        self.reviews = Reviews(database, clock, self.staff_actions)
        self.scheduled_payments = ScheduledPayments(database, clock, self.cores, self.transcripts)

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

    def offer_demo_languages(self, slug: str) -> None:
        """They need the larger encoder, so the demo starts without them. If it can't be had, nothing changes."""
        scope = self.banks.console_scope(slug)
        if not (self.sign_in.demo and scope.bank.demo):
            raise NotFound("Only the demo takes up languages like this. List them under `languages` in bank.toml.")
        languages = tuple(dict.fromkeys((*scope.bank.settings.languages, *DEMO_LANGUAGES)))
        self.encoders.embedder(languages)
        self.banks.update(scope, scope.bank.settings.model_copy(update={"languages": languages}))
        self.warm_up()

    async def reach_out(self) -> None:
        """Meets each bank's own servers, and learns their tools' wordings, before a customer has to wait for that."""
        for bank in await in_thread(self.banks.all):
            scope = await in_thread(self.sign_in.scope_for, bank.id, None)
            await self.server_statuses.of_bank(await in_thread(self.banks.console_scope, bank.id))
            await in_thread(self.catalogues.for_scope, scope, (await self.skills.of_bank(scope)).values())

    def lacking_their_clauses(self, scope: Scope, documents: Collection[str] | None = None) -> list[str]:
        """Warnings of the fee rules and services that the documents no longer bear out."""
        return [*self.knowledge.rules.warnings(scope, documents), *self.bank_services.warnings(scope, documents)]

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
        handlers |= {
            READ_DRAFT: self.knowledge.drafts.read,
            CHECK_WEBSITE: self.knowledge.websites.check,
            GROUP_QUESTIONS: self.knowledge.unanswered.group_waiting,
            **notices.handlers,
        }
        return Worker(self.jobs, handlers, every=every, attempts=notices.attempts)
