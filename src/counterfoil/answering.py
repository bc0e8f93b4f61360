"""The part of the object graph that answers a message. `ask` starts sooner for needing no more."""

from collections.abc import Iterable
from types import ModuleType, TracebackType
from typing import Self

from counterfoil.administration.witness import Witness
from counterfoil.approvals.proposals import Proposals
from counterfoil.assistant import skills as built_in_skills
from counterfoil.assistant.assistant import Assistant
from counterfoil.assistant.model.client import LanguageModel
from counterfoil.assistant.model.settings import ModelSettings
from counterfoil.assistant.records.cache import RecordCache
from counterfoil.assistant.skills.portal import Screens
from counterfoil.assistant.skills.registry import Registry
from counterfoil.assistant.skills.remote.tools import RemoteTools
from counterfoil.assistant.skills.services.source import ServiceSkills
from counterfoil.assistant.skills.skill import LEDGER, skills_in
from counterfoil.assistant.skills.turn import Services
from counterfoil.assistant.understanding.catalogue import Catalogues
from counterfoil.assistant.understanding.intents import Classifiers
from counterfoil.audit.log import AuditLog
from counterfoil.banking.cores import Cores
from counterfoil.banking.servers import Servers
from counterfoil.banking.staff_reads import StaffReads
from counterfoil.base.clock import Clock
from counterfoil.base.settings import Settings
from counterfoil.base.threads import ThreadPool
from counterfoil.cases.cases import Cases
from counterfoil.cases.hand_over import HandOver
from counterfoil.cases.queue import CaseQueue
from counterfoil.cases.tokens import HandOffTokens
from counterfoil.conversations.conversations import Conversations
from counterfoil.conversations.feedback import Feedback
from counterfoil.conversations.transcripts import Transcripts
from counterfoil.extensions import load_extensions
from counterfoil.identity.banks import Banks
from counterfoil.identity.keys import Keys
from counterfoil.identity.sign_in import SignIn
from counterfoil.jobs.queue import Jobs
from counterfoil.knowledge.services import Knowledge
from counterfoil.language.encoders import Encoders
from counterfoil.services.details import Details
from counterfoil.services.store import BankServices
from counterfoil.storage.database import Database
from counterfoil.storage.migrations import migrate

_TURN_SECONDS = 15


class Answering:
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
        self.banks = Banks(database, clock)
        self.sign_in = SignIn(database, clock, keys, demo=demo)

        self.servers = Servers(keys, clock)
        self.cores = Cores(database, clock, self.servers)
        self.remote_tools = RemoteTools(self.servers)
        self.knowledge = Knowledge(database, clock, self.encoders)
        self.bank_services = BankServices(database, clock, self.knowledge.library)

        self.conversations = Conversations(database, clock)
        self.transcripts = Transcripts(database, clock, self.audit)
        self.feedback = Feedback(database)

        self.cases = Cases(database, clock, self.audit, self.jobs)
        self.case_queue = CaseQueue(database, clock, self.audit, self.sign_in)
        self.service_details = Details(database, clock, keys)
        self.hand_off_tokens = HandOffTokens(database, clock, self.audit, self.banks, keys)

        self.witness = Witness(settings.home, database, clock, keys.signer)

        self.proposals = Proposals(database, clock, self.audit)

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
        self.turn_seconds = settings.turn_timeout or max(_TURN_SECONDS, model.model_timeout if self.model else 0)
        self.assistant = Assistant(
            database, self.skills, self.conversations, self.catalogues, embedding, self.turn_seconds, self.model
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, at: TracebackType | None) -> None:
        self.close()

    def close(self) -> None:
        self.witness.close()
        self.database.close()
