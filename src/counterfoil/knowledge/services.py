from copy import copy
from typing import Self

from counterfoil.base.clock import Clock
from counterfoil.jobs.worker import Handler
from counterfoil.knowledge.approved_answers import ApprovedAnswers
from counterfoil.knowledge.contradictions import Contradictions
from counterfoil.knowledge.document_views import DocumentViews
from counterfoil.knowledge.drafts import READ_DRAFT, Drafts
from counterfoil.knowledge.fee_rules import FeeRules
from counterfoil.knowledge.library import Library
from counterfoil.knowledge.previews import Previews
from counterfoil.knowledge.search.answerer import Answerer
from counterfoil.knowledge.unanswered import GROUP_QUESTIONS, Unanswered
from counterfoil.knowledge.uploads import Prepared
from counterfoil.knowledge.websites.websites import CHECK_WEBSITE, Websites
from counterfoil.language.encoders import Encoders
from counterfoil.storage.database import Database


class Knowledge:
    """The services of this room, wired together."""

    def __init__(self, database: Database, clock: Clock, encoders: Encoders) -> None:
        self._database, self._clock = database, clock
        self.library = Library(database, clock, encoders)
        self.document_views = DocumentViews(self.library)
        self.answerer = Answerer(self.library, encoders)
        self.previews = Previews(database, encoders, self.library, self.answerer)
        self.rules = FeeRules(database, clock, self.library)
        self.drafts = Drafts(database, clock, encoders, self.library)
        self.websites = Websites(database, clock, self.library, self.drafts)
        self.unanswered = Unanswered(database, clock, encoders, self.library)
        self.approved_answers = ApprovedAnswers(database, self.library, self.unanswered)
        self.contradictions = Contradictions(database, clock, self.library)
        self.job_handlers: dict[str, Handler] = {
            READ_DRAFT: self.drafts.read,
            CHECK_WEBSITE: self.websites.check,
            GROUP_QUESTIONS: self.unanswered.group_waiting,
        }

    def including(self, draft: Prepared) -> Self:
        """For questions, which are then answered as if the draft were published."""
        drafted = copy(self)
        drafted.library = self.library.including([draft])
        drafted.answerer = self.previews.answerer_with(draft)
        drafted.rules = FeeRules(self._database, self._clock, drafted.library)
        return drafted
