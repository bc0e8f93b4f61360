"""What the talk around a query lends to it, and what in that talk has to be asked about."""

from counterfoil.assistant.slots.filters import OWN, Filters, read_filters
from counterfoil.assistant.slots.tokens import PAUSE, STOP, Token, cut_at_marks
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.queries.subjects import NAME, Subject

_OF_WHAT_IS_LEFT = ("other", "whats left", "what's left", "take", "knock")


def borrow_from(story: Utterance, request: Utterance, subject: Subject, filters: Filters, *, is_first: bool) -> None:
    """ "I was in Rome in May. What did I spend?" is about May, and "I love Fern's. How much there?" about Fern's."""
    points_back = request.having("pronoun") or request.saying("one")
    wanted = {subject.date, *((NAME, OWN) if points_back and not request.having("removing", "out", "except") else ())}
    wanted -= {each.field for each in filters.kept}
    wanted -= {subject.date} if request.having("order.latest") else set()  # the last one is of any day
    if NAME not in wanted:
        filters.missed += (name.span for name in story.having("name") if _bears_on_it(story, name, request))
    if not is_first:
        return
    filters.kept += [one for one in read_filters(story, subject).kept if one.field in wanted and not one.negated]
    is_of_everything = request.having("all") or request.saying("total", "in total", "overall", "altogether")
    if NAME not in wanted | {each.field for each in filters.kept} and not is_of_everything:
        filters.missed += story.spans("name") if story.saying("spending", "spend") else []
    is_counted_from = request.saying("then") and request.having("since", "from", "before", "after", "until")
    if subject.date in wanted and (story.having("date")[1:] or is_counted_from):
        filters.missed += story.spans("date")  # which days are meant is anybody's guess


def _bears_on_it(story: Utterance, name: Token, request: Utterance) -> bool:
    """ "I'm in Fern's" is only told. Not so "miss out Fern's", nor any name before a question about "the rest"."""
    clause = next(each for each in cut_at_marks(story.tokens) if name in each)
    has_a_subject = any(token.has("subject") and not token.has("determiner") for token in clause)
    says_more = clause[-1].has(PAUSE, STOP) and any(not (each.is_glue or each.has("name")) for each in clause)
    is_told = has_a_subject or (says_more and not any(token.has("out", "removing") for token in clause))
    is_left_out = request.having("rest", "other", "left", "out") or request.saying(*_OF_WHAT_IS_LEFT)
    return not is_told or bool(is_left_out) or any(token.has("condition") for token in clause)
