"""When a transfer is to be made. Its words are read first, so that the "2" of "every 2 weeks" is no amount."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import takewhile
from typing import Annotated, Any

from pydantic import Field

from counterfoil.assistant.slots.account_names import OWN_ACCOUNT
from counterfoil.assistant.slots.slot import Found, Slot
from counterfoil.assistant.slots.tokens import PAUSE, STOP, Token, cut, spans_of
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.base.recurrence import Repeat
from counterfoil.language.folding import fold
from counterfoil.language.timing import End, Start, Timing, TimingReader
from counterfoil.language.timing_phrases import NOW

_UNCLEAR = Start(is_vague=True)
_OF_THE_BILL = ("minimum", "statement", "instal")
_CHANGING = ("change", "amend", "increase", "raise", "reduce", "lower", "decrease", "bump", "skip")


def _read(utterance: Utterance, tokens: Sequence[Token], earlier: Timing | None) -> tuple[Timing | None, list[Token]]:
    """With slips mended, and without the accounts' names: "Monthly Saver" says nothing of when."""
    folded, text, places = fold(utterance.message), "", {}
    for token, before in zip(tokens, [None, *tokens], strict=False):
        text += folded[before.end if before else token.start : token.start]
        words = "_" if token.has(OWN_ACCOUNT) else token.text if token.text.isalpha() else folded[slice(*token.span)]
        places[token] = Token("", len(text), len(text := text + words))
    text += "".join(takewhile(str.isalpha, folded[tokens[-1].end :])) if tokens else ""  # the "th" of a number
    scope, is_an_answer = utterance.scope, utterance.awaiting in (TIMING.name, ENDING.name)
    repeats = bool(earlier and earlier.repeats)
    reader = TimingReader(text, scope.today, scope.bank.settings.locale, repeats=repeats, is_an_answer=is_an_answer)
    timing = reader.read()
    taken = [token for token in tokens if places[token].overlaps(reader.spans)]
    if left := [token for token in tokens if token not in taken and _is_of_time(utterance.part(tokens), token)]:
        timing = timing or Timing()
        if any(token.text in ("every", "each") for token in left):
            timing = replace(timing, repeat="other" if timing.repeat == "other" else "unsaid")
        else:
            timing = replace(timing, start=_UNCLEAR)
    is_of_the_speaker = any(token.has("subject") and token.text != "it" for token in tokens)  # "I'm off now"
    is_a_wish = not is_of_the_speaker or any(token.has("request", "move") for token in tokens)
    if timing is None and earlier and is_a_wish and (now := NOW.search(text)):
        timing = Timing(start=Start(on=scope.today), repeat=None if is_an_answer else "once")
        taken = [token for token in tokens if places[token].overlaps([now.span()])]
    return timing, [*taken, *left]


def _is_of_time(utterance: Utterance, token: Token) -> bool:
    following = utterance.after(token, "limit")
    if token.text in ("every", "each"):
        return bool(following.text) and not following.is_glue and not following.has(OWN_ACCOUNT, "card")
    is_of_a_thing = names_a_charge(utterance, token) or (token.text == "auto" and following.has(OWN_ACCOUNT))
    return token.has("later") and not (is_of_a_thing or (token.has("rounding") and following.has("amount", "number")))


def names_a_charge(utterance: Utterance, token: Token) -> bool:
    """ "The monthly fee" and "the daily cash limit" put nothing off."""
    return token.has("later") and utterance.after(token, "limit").key.startswith(("fee", "limit"))


def _in_the_talk_around(utterance: Utterance, said: Timing | None) -> Iterator[tuple[Timing, list[Token]]]:
    """ "Each month, move 50" is plain. "It's for Friday" is asked about. "Rent is due on Friday" is only the reason."""
    clauses = cut(utterance.asides, lambda run, t: run[-1].has(PAUSE, STOP) or utterance.between(run[-1].end, t.start))
    for clause in clauses:
        timing, taken = _read(utterance, clause, said)
        start, rest = timing and timing.start, utterance.part(token for token in clause if token not in taken)
        is_over = rest.having("past") or (start and start.on and start.on <= utterance.scope.today)
        if timing is None or (is_over and not (timing.repeats and not rest.outside())):
            continue
        is_a_story = any(token.has("subject") and not token.has("determiner", "request") for token in rest.tokens)
        is_bare = (clause[0] in taken or not rest.outside()[1:]) and not clause[0].has("subject")
        is_pointed_at = rest.saying("it", "it's", "that", "this") or utterance.saying("then")
        if not (is_a_story or rest.outside() or rest.having("because")):
            yield timing, taken
        elif said is None and (timing.repeats or is_bare or is_pointed_at):
            yield Timing(start=replace(start, is_tentative=True) if start and not timing.repeats else _UNCLEAR), taken


def _changed(earlier: Timing | None, said: Timing) -> Timing:
    if earlier is None:
        return said
    start, before = said.start or earlier.start, earlier.start
    if said.start and before and not (said.start.on or before.on):  # "next month", and then "the 5th"
        days = said.start if said.start.day or said.start.weekday is not None else before
        start = replace(said.start, within=said.start.within or before.within, day=days.day, weekday=days.weekday)
    is_no_news = said.repeat is None or (said.repeat == "unsaid" and earlier.repeats and bool(said.start))
    repeat = earlier.repeat if is_no_news else said.repeat
    end = (said.end or earlier.end) if repeat != "once" else None
    return Timing(repeat=repeat, start=start, end=end, is_autopay=said.is_autopay or earlier.is_autopay)


async def _timing(utterance: Utterance) -> Found[Timing] | None:
    stored = utterance.earlier.get(TIMING.name)
    earlier = TIMING.load(stored) if stored else None
    said, taken = _read(utterance, utterance.tokens, earlier)
    for aside, its_words in _in_the_talk_around(utterance, said):
        said, taken = _changed(said, aside), [*taken, *its_words]
    if said is None:
        # "And pay 20 to my card", after a monthly transfer, may or may not be monthly too.
        is_whole = all(map(utterance.having, ("move", "amount", OWN_ACCOUNT))) and not utterance.having("correction")
        return Found(Timing(start=_UNCLEAR)) if earlier and is_whole and not utterance.awaiting else None
    if said == Timing(start=Start(on=utterance.scope.today)) and not utterance.earlier:
        return None
    if utterance.awaiting == ENDING.name and said.start and not said.end:
        said = replace(said, start=None, end=End(on=said.start.on, is_vague=not said.start.on))
    return Found(_changed(earlier, said), spans_of(taken))


async def _of_a_new_transfer(utterance: Utterance) -> Found[Timing] | None:
    """ "Stop moving 50 every month" and "raise my monthly transfer" ask for no new one."""
    if (found := await utterance.once(_timing)) is None:
        return None
    verbs = [t for t in utterance.tokens if t.has("lock") or (t.text.startswith(_CHANGING) and not utterance.earlier)]
    return replace(found, missed=spans_of(verb for verb in verbs if not verb.overlaps(found.spans)))


async def _of_an_existing_one(utterance: Utterance) -> Found[Timing] | None:
    """The "get rid of" that opens a cancellation excludes nothing."""
    if (found := await utterance.once(_timing)) is None:
        return None
    return replace(found, spans=[*found.spans, *spans_of(utterance.saying("get rid of"))])


async def _billed(utterance: Utterance) -> Found[bool] | None:
    words = [token for token in utterance.tokens if token.text.startswith(_OF_THE_BILL)]
    found = await utterance.once(_timing) if words else None
    return Found(True, spans_of(words)) if words and (found or utterance.earlier.get(TIMING.name)) else None


async def _the_rest(utterance: Utterance) -> Utterance:
    found = await utterance.once(_timing)
    if not (found and found.spans):
        return utterance
    tokens, asides = ([t for t in each if not t.overlaps(found.spans)] for each in (utterance.tokens, utterance.asides))
    return utterance.part(tokens, asides)


def apart_from_timing(slot: Slot[Any]) -> Slot[Any]:
    async def parse(utterance: Utterance) -> Found[Any] | None:
        return await (await utterance.once(_the_rest)).once(slot.parse) if slot.parse else None

    return replace(slot, parse=parse)


def _as_given(
    first_date: date | None = None, repeat: Repeat | None = None, last_date: date | None = None
) -> Timing | None:
    start, end = Start(on=first_date) if first_date else None, End(on=last_date) if last_date else None
    timing = Timing(repeat=repeat, start=start, end=end)
    return None if timing == Timing() else timing


TIMING: Slot[Timing] = Slot(
    "timing",
    Timing,
    _of_a_new_transfer,
    "When and how often, unless it is now: `on 3 May`, `every Friday`, `monthly on the 1st for 6 months`.",
    parameters={
        "first_date": Annotated[date, Field(description="For a later day, or the first of several.")],
        "repeat": Repeat,
        "last_date": Annotated[date, Field(description="No payment is made after it.")],
    },
    bind=_as_given,
)
ITS_TIMING: Slot[Timing] = Slot("timing", Timing, _of_an_existing_one, "When or how often it is made.")
"""Of a transfer that is scheduled already."""
AS_BILLED: Slot[bool] = Slot("as_billed", bool, _billed)
"""A later payment is to be of the minimum, the instalment or the statement's balance."""
ENDING: Slot[None] = Slot("ending", None)
"""Asked for by this name, so that a date in the answer is taken for the last one. `TIMING` holds it."""
