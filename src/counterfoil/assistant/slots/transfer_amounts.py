"""How much to move. It may be relative: half, all but 100, up to 500, 50 more."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, TypeAlias

from counterfoil.assistant.slots.account_names import OWN_ACCOUNT
from counterfoil.assistant.slots.accounts import SOURCE
from counterfoil.assistant.slots.operators import meant, operator_before
from counterfoil.assistant.slots.slot import Found, Slot, one_of
from counterfoil.assistant.slots.tokens import PAUSE, STOP, Span, Token, cut, spans_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.assistant.slots.values import Figure, sums_of

Kind: TypeAlias = Literal["exact", "share", "leave", "reach", "round", "add", "times"]
_KEEPING = ("leav", "keep", "down to", "all but", "everything but", "left", "retain", "hold")
_THE_REST = ("the rest", "the remainder")
_NOT_THE_WHOLE = ("each", "apiece", "owing", "owed", "outstanding", "left", "remaining")
_OF_THE_LAST = ("too", "of that", "of it", "of this", "back", "short", "over")
_OF_AN_AMOUNT = ("in_full", "keep", "reach", "left", "more", "less", "owed")


@dataclass(frozen=True, slots=True)
class Portion:
    value: Decimal
    currency: str | None = None
    kind: Kind = "exact"
    """A `share` of a balance. `leave` so much in the source, or `reach` it in the target, or `round` that up to a
    multiple. `add` to the last amount, or take it so many `times`."""
    of: tuple[str, ...] = ()
    """The account whose balance is meant, if it is named."""
    parts: int = 1
    """What a share or a multiple is divided by: a third is 1 in 3 parts."""


async def _portion(utterance: Utterance) -> Found[Portion] | None:
    sides = await utterance.once(SOURCE.parse) if SOURCE.parse else None
    for step in utterance.having("amount", "number"):
        if utterance.before(step, "determiner").has("rounding") and not utterance.having("less", "keep"):
            words = utterance.spans("rounding", "reach", "more")
            if utterance.earlier.get("amount") and not utterance.having(OWN_ACCOUNT):
                return Found(None, missed=[step.span, *words])  # the last amount may be meant, or a balance
            return Found(Portion(step.value.value, kind="round"), [step.span, *words])
    twos = [token.span for token in utterance.saying("2") if _is_typed_for_to(utterance, token)]
    amounts = [t for t in utterance.having("amount") if not t.overlaps([*twos, *(sides.spans if sides else ())])]
    amounts, spans = meant(utterance, [token for token in amounts if not utterance.after(token).has("share")])
    shares = utterance.having("share", "percent", "twice", "thrice")
    if len(shares) == len(amounts) == 1 and utterance.before(amounts[0], "talk", "determiner") is shares[0]:
        (value, parts, words), whole = _fraction(utterance, shares[0]), amounts[0].value
        return Found(Portion(whole.value * value / parts, whole.currency), [*words, *spans])
    if len(shares) + len(amounts) > 1:
        return Found(None, missed=spans_of([*shares, *amounts]))
    if shares:
        return _share(utterance, shares[0])
    if not amounts:
        return _everything(utterance)
    kind, sign, used = _kind(utterance, amounts[0])
    if kind is None:
        return Found(None, missed=[*used, amounts[0].span])
    of = _account_beside(utterance, amounts[0]) if kind in ("leave", "reach") else ()
    readings = [Portion(sign * each.value, each.currency, kind, of) for each in sums_of(amounts)]
    return one_of(readings, [*spans, *twos, *used])


def _everything(utterance: Utterance) -> Found[Portion] | None:
    whole = utterance.having("in_full")
    but = [token.span for token in whole if token.has("rest")] or _unused(utterance, "keep", "reach")
    return Found(Portion(Decimal(1), kind="share"), utterance.spans("in_full", "owed"), missed=but) if whole else None


def _is_typed_for_to(utterance: Utterance, token: Token) -> bool:
    """As in "50 checking 2 savings"."""
    return utterance.before(token).has(OWN_ACCOUNT) and utterance.after(token).has(OWN_ACCOUNT)


def _unused(utterance: Utterance, *roles: str) -> list[Span]:
    return [token.span for token in utterance.having(*roles) if not token.is_glue or token.text == "but"]


def _fraction(utterance: Utterance, token: Token) -> tuple[Decimal, int, list[Span]]:
    """So many in so many parts, and the words that say so."""
    if token.has("percent"):
        return token.value, 100, [token.span]
    if not token.has("share"):
        return Decimal(2 if token.has("twice") else 3), 1, [token.span]
    count, parts = utterance.before(token), int(token.of("share")[0])
    if count.has("number"):
        return count.value.value, parts, spans_of([count, token])
    return Decimal(1), parts, [token.span]


def _share(utterance: Utterance, token: Token) -> Found[Portion]:
    value, parts, spans = _fraction(utterance, token)
    spans += utterance.spans("in_full", "owed")
    named = utterance.after(token, "talk", "determiner", "in_full", "owed", "question")
    is_of_the_account = named.has(OWN_ACCOUNT) and not utterance.before(named, "determiner").text.endswith("to")
    is_of_a_balance = is_of_the_account or utterance.having("owed", "in_full")
    if utterance.earlier.get("amount") and not is_of_a_balance:
        return Found(Portion(value, kind="times", parts=parts), spans)
    leading = utterance.part(utterance.between(0, token.start))
    is_of_a_story = utterance.after(token).has("pronoun") and leading.tokens[1:] and not leading.having(OWN_ACCOUNT)
    is_of_a_story = is_of_a_story or (
        utterance.after(token).text == "of" and not is_of_a_balance and named.has("is", "topic")
    )
    if value >= parts or is_of_a_story or any(t.has("amount") for t in utterance.asides) or _unused(utterance, "keep"):
        return Found(None, missed=[token.span])
    of = named.value.ids if named.has(OWN_ACCOUNT) and is_of_a_balance else ()
    return Found(Portion(value, kind="share", of=of, parts=parts), spans)


def _kind(utterance: Utterance, token: Token) -> tuple[Kind | None, int, list[Span]]:
    """What the amount is, its sign, and the words that say so. No kind means that they could say several things."""
    leading, everything = utterance.part(utterance.between(0, token.start)), utterance.having("in_full")
    is_a_correction = utterance.earlier.get("amount") and not utterance.having(OWN_ACCOUNT) and not everything
    if (
        is_a_correction
        and utterance.after(token).text.endswith(" than")
        and utterance.saying("that's", "thats", "it's", "is")
    ):
        return None, 1, []  # "that's 25 more than I need"
    if is_a_correction and (change := _change(utterance, token)):
        return *change, utterance.spans("more", "less", "reach", "keep")
    keep, marker = operator_before(utterance, token, "keep"), operator_before(utterance, token, "reach", "to")
    is_left = utterance.after(token, "copula", "talk").has("left") and utterance.having("reach")
    if keep and utterance.earlier and utterance.before(token).has("determiner"):  # "keep the 100"
        return "exact", 1, [keep.span]
    if is_left or (keep and (everything or keep.text.startswith(_KEEPING))):
        return "leave", 1, utterance.spans(*_OF_AN_AMOUNT)
    verbs = leading.having("move")
    goals = [each for each in leading.having("reach") if each.text != "so" or (verbs and verbs[0].start < each.start)]
    goals = [] if utterance.before(token).text in ("with", "to get") else goals  # "hit it with 50"
    is_a_level = marker and marker.text in ("to", "up to") and all(verb.start < marker.end for verb in verbs)
    if (is_a_level and leading.having(OWN_ACCOUNT)) or any(each.text != "up to" for each in goals):
        return "reach", 1, utterance.spans(*_OF_AN_AMOUNT)
    if goals or operator_before(utterance, token, "roughly", "at_least", "at_most", "below"):
        return None, 1, spans_of(goals)
    if _is_not_what_moves(utterance, token) or _has_a_rival(utterance, token):
        return None, 1, []
    harmless = [each for each in utterance.having("more", "in_full", "owed") if each.text not in ("the rest", "rest")]
    return "exact", 1, spans_of([*harmless, *(each for each in utterance.having("less") if each.has("move"))])


def _is_not_what_moves(utterance: Utterance, amount: Token) -> bool:
    """As in "80 each", "savings at 600", "20 too many", and "I need 800 there, so move what's over"."""
    following, words = utterance.after(amount), utterance.all_words()
    objects = (utterance.after(verb, "determiner") for verb in utterance.having("move"))
    has_its_own = any(each.has("question", "sum", "in_full", "compare") and each.start > amount.end for each in objects)
    is_a_part = following.text in _NOT_THE_WHOLE or any(word.text in _THE_REST for word in words)
    is_a_level = utterance.before(amount).text in ("at", "exactly") and utterance.saying("at")
    is_a_step = following.has("more", "less") and not following.is_glue and utterance.having("correction")
    return bool(
        has_its_own or is_a_part or is_a_level or is_a_step or (utterance.earlier and following.text in _OF_THE_LAST)
    )


def _has_a_rival(utterance: Utterance, amount: Token) -> bool:
    """The talk has an amount too, which follows with a "but", or this one stands by no verb and no account."""
    clause = next(each for each in cut(utterance.tokens, _is_parted) if amount in each)
    is_apart = not any(token.has("move", OWN_ACCOUNT) for token in clause) and not utterance.earlier
    rivals = (each for each in cut(utterance.asides, _is_parted) if any(token.has("amount") for token in each))
    return any(is_apart or (rival[0].has("but") and rival[0].start > amount.start) for rival in rivals)


def _is_parted(clause: list[Token], token: Token) -> bool:
    """By a mark, or by a gap wider than spacing, where other words were taken out."""
    return clause[-1].has(PAUSE, STOP) or token.start > clause[-1].end + 2


def _change(utterance: Utterance, token: Token) -> tuple[Kind, int] | None:
    """ "50 more" and "down by 20" change the last amount. "Down to 20" replaces it."""
    is_a_second = utterance.having("move") and not utterance.having("pronoun")  # "move another 50"
    words = [each for each in utterance.having("more", "less") if not (each.text == "another" and is_a_second)]
    if utterance.before(token).text.endswith("to"):
        return "exact", 1
    return ("add", -1 if any(each.has("less") for each in words) else 1) if words else None


def _account_beside(utterance: Utterance, token: Token) -> tuple[str, ...]:
    """The account of "so that savings has 500" or of "leaving 100 in checking"."""
    following = utterance.after(token, "left", "determiner", "copula")
    if following.text in ("in", "on") and (named := utterance.after(following, "determiner")).has(OWN_ACCOUNT):
        return tuple(named.value.ids)
    goals = [each for each in utterance.having("reach") if each.text.startswith(("so", "until", "till", "to "))]
    inside = utterance.between(goals[0].end, token.start) if goals else []
    return next((each.value.ids for each in inside if each.has(OWN_ACCOUNT)), ())


TO_MOVE: Slot[Portion] = Slot(
    "amount",
    Portion,
    _portion,
    "One of: `75`, `everything`, `half of savings`, `10%`, `all but 100` (stays in the source), "
    "`until it reaches 500` or `up to the next 100` (in the target). "
    "Of the last amount: `50 more`, `20 less`, `double`, `half`.",
    lambda portion: portion.value,
    parameters={"amount": Figure},
    bind=lambda amount=None: None if amount is None else Portion(amount),
)
