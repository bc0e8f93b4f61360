from __future__ import annotations

from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Self

from counterfoil.base.clock import Clock
from counterfoil.knowledge.approved_answers import ApprovedAnswers
from counterfoil.knowledge.contradictions import Contradictions
from counterfoil.knowledge.document_views import DocumentViews
from counterfoil.knowledge.fee_rules import FeeRules
from counterfoil.knowledge.library import Library
from counterfoil.knowledge.previews import Previews
from counterfoil.knowledge.search.answerer import Answerer
from counterfoil.knowledge.unanswered import Unanswered
from counterfoil.knowledge.uploads import Prepared
from counterfoil.language.encoders import Encoders
from counterfoil.storage.database import Database

if TYPE_CHECKING:
    from counterfoil.knowledge.drafts import Drafts
    from counterfoil.knowledge.websites.websites import Websites


class Knowledge:
    """The services of this room, wired together."""

    def __init__(self, database: Database, clock: Clock, encoders: Encoders) -> None:
        self._database, self._clock, self._encoders = database, clock, encoders
        self.library = Library(database, clock, encoders)
        self.document_views = DocumentViews(self.library)
        self.answerer = Answerer(self.library, encoders)
        self.previews = Previews(database, encoders, self.library, self.answerer)
        self.rules = FeeRules(database, clock, self.library)
        self.unanswered = Unanswered(database, clock, encoders, self.library)
        self.approved_answers = ApprovedAnswers(database, self.library, self.unanswered)
        self.contradictions = Contradictions(database, clock, self.library)

    @cached_property
    def drafts(self) -> Drafts:
        from counterfoil.knowledge.drafts import Drafts  # slow to load, as websites are, and no turn needs either

        return Drafts(self._database, self._clock, self._encoders, self.library)

    @cached_property
    def websites(self) -> Websites:
        from counterfoil.knowledge.websites.websites import Websites

        return Websites(self._database, self._clock, self.library, self.drafts)

    def including(self, draft: Prepared) -> Self:
        """For questions, which are then answered as if the draft were published."""
        drafted = copy(self)
        drafted.library = self.library.including([draft])
        drafted.answerer = self.previews.answerer_with(draft)
        drafted.rules = FeeRules(self._database, self._clock, drafted.library)
        return drafted
