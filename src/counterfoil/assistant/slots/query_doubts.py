"""The words of a message that its query doesn't account for. Any one of them is asked about, and no figure is given.

Small words need no slot, since they are mostly talk. These are the places where one is not.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from counterfoil.assistant.slots.account_names import OWN_ACCOUNT
from counterfoil.assistant.slots.filters import Filters
from counterfoil.assistant.slots.tokens import GLUE, PAUSE, STOP, Span, Token, spans_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.queries.edits import Edit
from counterfoil.queries.query import Query
from counterfoil.queries.subjects import OWN_TRANSACTIONS

_NOT_THE_QUERYS = (
    "digits", "record", "person", OWN_ACCOUNT, "supposed", "relayed", "reported", "condition", "copula", "not"
)  # fmt: skip
_CIRCUMSTANCES = (["when"], ["whenever"], ["while"], ["where"])
_BEFORE_A_VERB = ("to", "i", "actually", "really", "still", "safely", "even")


@dataclass(frozen=True, slots=True)
class Doubts:
    request: Utterance
    filters: Filters
    edit: Edit
    query: Query
    taken: Sequence[Span]
    is_first: bool
    """The message starts a query, and edits none."""

    def spans(self) -> list[Span]:
        tokens = [*self._left_over(), *self._idle_exclusions(), *self._of_other_rows()]
        if self.is_first:
            tokens += [*self._idle_denials(), *self._of_another_question(), *self._idle_orders()]
        return [*spans_of(tokens), *(self._beyond_the_records() if self.query.subject == OWN_TRANSACTIONS.name else ())]

    def _left_over(self) -> Iterator[Token]:
        """An example can't vouch for a word that means something to a query, or that stands where a name would."""
        for token in self.request.outside(self.taken):
            is_a_name = self.request.before(token, "determiner").has("at")
            if not token.has(*_NOT_THE_QUERYS) and (token.roles or is_a_name or token.text == "other"):
                yield token

    def _idle_exclusions(self) -> Iterator[Token]:
        """A word that leaves something out must end in a negated filter, wherever in the message it stands."""
        request, story = self.request, self.request.part(self.request.asides)
        if any(each.negated and not each.but(negated=False).is_vague for each in self.filters.kept):
            return
        yield from request.having("except") if request.having("name", OWN_ACCOUNT) else ()
        yield from request.having("rest") if self.edit.rest and self.is_first else ()
        yield from request.saying("unless", *["if"] * bool(request.having("out")))
        for token in request.having("out", "removing"):
            leading, following = request.before(token), request.after(token, "determiner")
            is_a_particle = token.has("out") and leading.has("name", "date", "subject") and not token.has("is")
            is_an_order = token.has("removing") and (not leading.text or leading.has(PAUSE, STOP, "but"))
            is_of_something = following.has("name", "is", "date", "all")
            if (is_a_particle and not following.has(OWN_ACCOUNT)) or (is_an_order and is_of_something):
                yield token
        if story.having("topic", "payee", OWN_ACCOUNT):
            yield from (token for token in story.having("except", "set_aside", "instead") if token.text != "not")

    def _idle_denials(self) -> Iterator[Token]:
        """ "Not this month, …" sets a value aside for another, which must be there. In "the rent no", no is no talk."""
        request, kept = self.request, self.filters.kept
        lone = [each for each in kept if each.negated and sum(other.field == each.field for other in kept) == 1]
        for denial in request.having("not"):
            opens = denial is request.tokens[0] and kept and kept[0] in lone
            has_a_rival = lone and request.after(request.after(denial, "determiner")).has("but")
            leading = request.before(denial, "link")
            is_inside = denial.has("correction") and leading.text and not leading.has(PAUSE, STOP)
            if (denial.text == "not" and (opens or has_a_rival)) or (is_inside and not denial.overlaps(self.taken)):
                yield denial

    def _of_other_rows(self) -> Iterator[Token]:
        """ "The one before" needs an order, and "both together" or "which got more" two things to choose from."""
        request, query = self.request, self.query
        if not query.order or (self.is_first and request.having("and")):
            yield from request.having("next_one")
        if not any(each.any_of[1:] for each in self.edit.filters) and not query.group:
            yield from request.having("compare") if request.saying("which") and self.is_first else ()
        if not any(each.any_of[1:] for each in query.filters) and not self.is_first and request.having("sum"):
            yield from request.saying("both", "both months", "two")

    def _of_another_question(self) -> Iterator[Token]:
        """As in "the same for fuel", "every month but this one", and "what would it have cost?"."""
        request = self.request
        yield from request.saying("how much")[1:] if not (self.edit.compare or self.edit.group) else ()
        leaves_out = any(each.negated for each in self.filters.kept)
        for token in (token for token in request.tokens if not token.overlaps(self.taken)):
            is_added = token.text.endswith("same for") or (leaves_out and token.has("also") and not token.has("link"))
            is_a_time = token.has("same_period", "began", "ended") or token.text == "this one"
            is_excepted = token.text == "but" and request.after(token).text.endswith(("one", "before"))
            is_unreal = token.text == "would" and request.saying("have")
            if is_added or (is_a_time and request.having("date")) or ((is_excepted or is_unreal) and not leaves_out):
                yield token

    def _idle_orders(self) -> Iterator[Token]:
        """In "this month and last", and in "first time here. What did I spend in May?", no one row is meant."""
        request = self.request
        for word in request.having("order.latest", "order.earliest") if self.edit.limit == 1 else ():
            noun = request.after(word, "determiner", "recent")
            is_of_a_row = noun.has("is", "name", "outing", "rows") and noun.text != "one" and request.before(word).text
            is_of_a_sum = request.having("sum", "is.spending") or not noun.roles - GLUE
            if not is_of_a_row and is_of_a_sum and request.having("date"):
                yield word

    def _beyond_the_records(self) -> Iterator[Span]:
        """Small words alone can ask what no record holds: "when I was away", "for myself", "the most I can spend"."""
        utterance = self.request
        for token in utterance.tokens:
            leading, following = utterance.before(token), utterance.after(token)
            if token.has("company", "cheque") and leading.has("determiner", "at" if token.has("company") else "name"):
                yield token.span
            elif token.key == "hasnt" and leading.has("card") and not leading.text.endswith("payment"):
                yield token.span  # the card itself hasn't come
            elif token.text == "will" and following.text not in ("you", "u") and not utterance.having("past"):
                yield token.span
            elif token.has("modal", *["request", "copula"] * (following.text in ("to", "to pay"))):
                verb = next((t for t in utterance.between(token.end) if t.text not in _BEFORE_A_VERB), token)
                if (verb.has("is") or verb.text in ("make", "put", "use", "to pay")) and not utterance.having("past"):
                    yield token.start, verb.end
            elif token.text.split()[:1] in _CIRCUMSTANCES and (" " in token.text or following.has("subject")):
                *_, last = (word for word in utterance.clause_from(token.start) if not word.has("date", "at"))
                is_attached = token is not utterance.tokens[0] and not leading.has("list", "link", "talk", STOP)
                if is_attached and not (last.overlaps(self.filters.spans) or last.has("card")):
                    yield token.start, last.end
