"""Reads a query's filters: each value with its operators, joined by "and" and "or", and perhaps negated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise

from counterfoil.assistant.slots import operators
from counterfoil.assistant.slots.account_names import OWN_ACCOUNT
from counterfoil.assistant.slots.operators import Phrase
from counterfoil.assistant.slots.tokens import PAUSE, STOP, Span, Token, cut
from counterfoil.assistant.slots.utterance import Utterance
from counterfoil.base.periods import Period
from counterfoil.queries.query import VAGUE_KINDS, Condition, Filter
from counterfoil.queries.subjects import NAME, SUBJECTS, Subject

OWN = "own_account"
"""The field of a filter that holds the offset of an account's name, until the `ACCOUNTS` slot takes it."""

_JOINERS = ("and", "or", "than", PAUSE)


@dataclass
class Filters:
    kept: list[Filter] = field(default_factory=list)
    included: list[Filter] = field(default_factory=list)
    spans: list[Span] = field(default_factory=list)
    missed: list[Span] = field(default_factory=list)
    doubts: list[tuple[Condition, ...]] = field(default_factory=list)
    """The readings of each value that has several."""
    compared: bool = False


def read_filters(
    utterance: Utterance, subject: Subject, taken: Sequence[Span] = (), earlier: Period | None = None
) -> Filters:
    """`taken` are the words that say what to work out, such as the 3 of "top 3"."""
    found, own = Filters(), utterance
    if related := _related_from(utterance, subject, taken):
        own = utterance.part(utterance.between(0, related[0].start))
    phrases = _phrases(own, subject, taken, earlier)
    _Joining(own, found, list(taken)).join(phrases)
    for piece in _pieces(related):
        _relation(utterance.part(piece), subject, found)
    return found


def _phrases(utterance: Utterance, subject: Subject, taken: Sequence[Span], earlier: Period | None) -> list[Phrase]:
    free = [token for token in utterance.tokens if not token.overlaps(taken) or token.has("is.direct_deposit")]
    phrases: list[Phrase] = []
    if (when := subject.date) and (subject.noun in ("transactions", "cases") or utterance.having(f"field.{when}")):
        looks_ahead = when == "expires" and not utterance.having("is.expired")
        phrases += operators.dates(utterance, when, earlier=earlier, ahead=looks_ahead)
    if size := subject.field_of_type("money", "number"):
        currency = utterance.scope.bank.settings.currency if size != "age" else None
        roles = ("amount", "number") if size == "age" else ("amount",)
        figures = [token for token in free if token.has(*roles) and token.value.currency in (None, currency)]
        sizes = operators.sizes(utterance, size, figures)
        phrases += [phrase for phrase in sizes if not _is_a_stray_number(utterance, phrase)]
    for token in free:
        if not token.overlaps(phrase.span for phrase in phrases):
            phrases += [Phrase((condition,), *token.span) for condition in _conditions(utterance, token, subject)]
    return sorted(phrases, key=lambda phrase: phrase.start)


def _is_corrected(utterance: Utterance, phrase: Phrase, following: Phrase | None) -> bool:
    """As the first value is in "June, no, July" and "over 70, sorry, under 70"."""
    gap = utterance.between(phrase.end, following.start) if following else []
    is_its_rival = following and following.condition.field == phrase.condition.field and following.span != phrase.span
    return bool(is_its_rival and any(t.has("correction") for t in gap) and all(t.is_glue for t in gap))


def _is_a_stray_number(utterance: Utterance, phrase: Phrase) -> bool:
    """A whole number with no currency and no operator is an amount only beside a word for a payment."""
    [token, *others] = utterance.between(*phrase.span)
    leading, following = utterance.before(token, "determiner", "talk"), utterance.after(token)
    is_of_a_payment = any(each.has("is", "rows", "move", "follow_up") for each in (leading, following))
    is_of_a_payment = is_of_a_payment and not token.text.isalpha()
    return not others and token.has("number") and not is_of_a_payment and bool(utterance.outside([token.span]))


def _conditions(utterance: Utterance, token: Token, subject: Subject) -> Iterator[Condition]:
    """Several only for a word that fits several products."""
    following = utterance.after(token, "rows")
    kinds = token.of("is")
    values = [(name, value) for name, each in subject.fields.items() for value in kinds
              if name != "fee" and value in (*each.values, *each.wider)]  # fmt: skip
    is_a_fee = following.has("is.fee") or following.key.startswith("charge") or token.text.endswith((" fee", "charge"))
    is_a_fee &= following.has("is.fee") or not token.has("is.interest")  # "interest charged" is of its own kind
    is_a_verb = token.has("removing") and (utterance.after(token, "determiner").has("name") or utterance.having("out"))
    if token.has("name") and NAME in subject.fields:
        yield Condition(field=NAME, value=token.value)
    elif "fee" in subject.fields and token.has("fee") and is_a_fee:
        yield Condition(field="fee", value=token.of("fee")[0])
    elif token.has(OWN_ACCOUNT) and (token.value.certain or token.has("card") or not values):
        yield Condition(field=OWN, value=str(token.start))
    elif token.has("product") and "product" in subject.fields:
        yield from (Condition(field="product", value=name) for name in token.value.get(subject.name, ()))
    elif is_a_verb or (token.has("income") and utterance.having("is.interest")):
        return
    elif values:
        yield Condition(field=values[0][0], value=values[0][1])
    elif token.text in ("in", "out") and "direction" in subject.fields and _is_a_particle(utterance, token):
        yield Condition(field="direction", value=token.text)


def _is_a_particle(utterance: Utterance, token: Token) -> bool:
    """As in "more in than out" and "transfers out". Not the "in" of "in total", nor the "out" of "leave rent out"."""
    leading, following = utterance.before(token), utterance.after(token)
    for joiner, other in ((following, utterance.after(following)), (leading, utterance.before(leading))):
        is_a_pair = {token.text, other.text.rpartition(" ")[2]} == {"in", "out"} and not other.has("name")
        if is_a_pair and joiner.has("and", "or", "than"):
            return True
    ends_its_phrase = not following.text or following.has(STOP, PAUSE) or following.text in ("in", "during", "since")
    return leading.has("is.transfer", "rows") and (token.text == "out" or ends_its_phrase)


@dataclass
class _Joining:
    utterance: Utterance
    found: Filters
    taken: list[Span]

    def join(self, phrases: Sequence[Phrase]) -> None:
        previous: Phrase | None = None
        latest: Filter | None = None
        carried: Token | None = None
        last_negation: Token | None = None
        again: list[Token] = []
        for phrase, following in pairwise([*phrases, None]):
            assert phrase is not None
            gap = [t for t in self.utterance.between(previous.end if previous else 0, phrase.start) if t not in again]
            negation = carried or self._negation(phrase, gap)
            if negation and self._is_doubtful(negation, phrase):
                self.found.missed.append(negation.span)
            is_said_again = phrase.condition.field == NAME and Filter(any_of=phrase.readings) in self.found.kept
            if following and not negation and (is_said_again or _is_corrected(self.utterance, phrase, following)):
                passed_over = phrase.start, phrase.end if is_said_again else following.start
                again += self.utterance.between(*passed_over)
                self.found.spans.append(passed_over)
                continue
            touches_the_next = following and self._only_small_words(phrase.end, following.start)
            carried = negation if following and touches_the_next and _passes_on_its_not(phrase, following) else None
            self.found.spans += [phrase.span, *([negation.span] if negation else [])]
            self.found.doubts += [phrase.readings] if phrase.readings[1:] else []
            is_its_noun = latest and latest.negated and (latest.field, phrase.condition.field) == (NAME, "kind")
            if not carried and not (is_its_noun and not gap and phrase.condition.value != "spending"):
                is_listed = previous and not gap and previous.condition.field == phrase.condition.field == "date"
                joiner = "or" if previous and previous.span == phrase.span else "," if is_listed else _joiner(gap)
                # "Not rent, fuel" corrects. "Not rent, fuel or bills" leaves all three out.
                is_the_last = not following or not _is_alike(*(Filter(any_of=p.readings) for p in (phrase, following)))
                is_the_last |= self.utterance.after(Token("", *phrase.span)).has(STOP)
                is_a_correction = joiner == "," and last_negation and last_negation.text == "not" and is_the_last
                latest = self._add(phrase, None if is_a_correction else joiner, negation is not None, latest)
                last_negation = negation
                if previous and gap and gap[0].has("or") and latest and not (latest.any_of[1:] or latest.negated):
                    self.found.missed.append(gap[0].span)  # or else it would be read as "and"
            previous = phrase

    def _is_doubtful(self, negation: Token, phrase: Phrase) -> bool:
        """ "Not only rent" leaves nothing out. Nobody leaves out just one amount, a direction, or all up to a day."""
        one, between = phrase.condition, self.utterance.between(negation.end, phrase.start)
        is_odd = (one.field == "amount" and one.low == one.high) or one.field == "direction"
        is_odd |= one.field == "expires" and any(token.has("until") for token in self.utterance.between(*phrase.span))
        is_far = any(token.has("narrowing", "all", "because", "sum") for token in between) and negation.has("not")
        return is_odd or is_far

    def _only_small_words(self, start: int, end: int) -> bool:
        between = [token for token in self.utterance.between(start, end) if not token.overlaps(self.taken)]
        return all((token.is_glue or token.has("rows")) and not token.has(*_JOINERS, STOP, "but") for token in between)

    def _negation(self, phrase: Phrase, gap: Sequence[Token]) -> Token | None:
        utterance, field = self.utterance, phrase.condition.field
        last = Token("", *phrase.span)
        following = utterance.after(last, "rows", "account", "is.payment", "is.spending", "copula")
        is_a_thing = field in (NAME, "kind", OWN) and phrase.condition.value not in VAGUE_KINDS
        if is_a_thing and following.has("set_aside") and not (following.has("is.atm") and field != NAME):
            self.taken.append(following.span)
            return following
        for token in reversed(gap):
            if token.overlaps(self.taken) and token.has("set_aside", "not"):
                return None
            is_removing = is_a_thing and self._removes(token, phrase, following)
            is_all_but = token.text == "but" and any(each.has("all") for each in utterance.between(0, token.start))
            is_of_those = utterance.after(token).has("pronoun") and not utterance.after(token).has("subject")
            is_a_correction = token.has("correction") and not token.has("except") and not utterance.before(token).text
            if (
                (token.has("not", "except") and not is_a_correction)
                or is_removing
                or (is_all_but and (is_a_thing or is_of_those))
            ):
                self.found.spans += utterance.spans("out") if is_removing else []
                return token
            if not self._only_small_words(token.start, token.end) and not token.has("noun", "field", "including"):
                return None
        return None

    def _removes(self, verb: Token, phrase: Phrase, following: Token) -> bool:
        """ "Drop the rent" and "take the rent out" do. "Drop at Fern's" and "take only the rent" don't."""
        utterance = self.utterance
        if not verb.has("removing") or utterance.after(verb, "determiner").start < phrase.start:
            return verb.has("removing") and following.has("out")
        rest = utterance.between(phrase.end)
        has_a_particle = any(token.text.startswith(("out", "off", "away")) for token in rest)
        needs_one = verb.text in ("take", "leave", "leaving", "knock", "keep")
        if utterance.after(Token("", *phrase.span)).text == "in" and needs_one:  # "keep the rent in"
            return False
        return following.has("out") or (phrase.condition.field == NAME and (has_a_particle or not needs_one))

    def _add(self, phrase: Phrase, joiner: str | None, negated: bool, latest: Filter | None) -> Filter | None:
        condition, found = phrase.condition, self.found
        new = Filter(any_of=(condition,), negated=negated)
        including = operators.operator_before(self.utterance, Token("", *phrase.span), "including")
        if (following := self.utterance.after(Token("", *phrase.span), "rows", "copula")).has("included"):
            including = following
        elif including and following.has("narrowing"):  # "counting fuel only"
            found.spans.append(including.span)
            including = None
        if including:
            found.spans.append(including.span)
            including = None if condition.field == "amount" else including  # "counting those over 50" narrows
        if including is following and joiner == "and" and latest and latest in found.kept and _is_alike(latest, new):
            found.kept.remove(latest)  # "transfers and cash included"
            found.included.append(latest)
        if (including and not negated) or (joiner and latest in found.included):
            found.included.append(new)
            return new
        if latest and joiner in ("and", "or", ",") and _is_alike(latest, new):
            is_set_aside = negated and self.utterance.after(Token("", *phrase.span), "rows", "copula").has("set_aside")
            if is_set_aside and joiner != "," and latest in found.kept:  # "rent and fuel aside"
                found.kept[found.kept.index(latest)] = latest = latest.but(negated=True)
            new = new.but(negated=negated or latest.negated)
        rivals = [each for each in found.kept if each.field == new.field and each.negated == new.negated]
        if rivals and joiner and _are_alternatives(rivals[-1], new, joiner):
            return self._extend(rivals[-1], condition, joiner)
        if joiner == "or" and latest and latest.negated == new.negated and latest in found.kept:
            return self._extend(latest, condition, joiner)
        if new in found.kept:
            return new
        is_a_second_pair = latest and latest.any_of[1:] and new.field == NAME and latest.field == "date"
        if any(is_a_second_pair or _contradicts(rival, new) for rival in rivals):
            found.missed.append(phrase.span)
            return latest
        found.kept.append(new)
        return new

    def _extend(self, old: Filter, condition: Condition, joiner: str) -> Filter:
        both = old.but(any_of=tuple(dict.fromkeys((*old.any_of, condition))))
        self.found.kept[self.found.kept.index(old)] = both
        self.found.compared |= joiner == "than"
        return both


def _joiner(gap: Sequence[Token]) -> str | None:
    """What joins two values, if nothing but small words stands beside it."""
    if not all(token.is_glue or token.has("than", "compare", "rows", "card", "noun", "field") for token in gap):
        return None
    if any(token.has("but", "list", "question", "sum") for token in gap):
        return None
    is_a_rival = any(token.has("than") or token.text in ("with", "to") for token in gap)
    joiners = [role for role in ("than", "or", "and") if any(token.has(role) for token in gap)]
    if not joiners and len(gap) == 1 and gap[0].text == ",":
        return ","
    return joiners[0] if joiners else "with" if is_a_rival else None


def _passes_on_its_not(phrase: Phrase, following: Phrase) -> bool:
    """ "Not counting what I paid in rent" and "except purchases over 50" leave out less than all payments."""
    value, narrowing = phrase.condition.value, following.condition.field
    return (value in VAGUE_KINDS and narrowing != "date") or (value == "purchase" and narrowing in ("amount", NAME))


def _is_alike(old: Filter, new: Filter) -> bool:
    things = (NAME, "kind", OWN, "status", "validity", "product")
    return old.field == new.field or (old.field in things and new.field in things and new.values[0] not in VAGUE_KINDS)


def _are_alternatives(old: Filter, new: Filter, joiner: str) -> bool:
    first, second = old.any_of[-1], new.any_of[0]
    if second.value is None:
        is_closed = None not in (first.low, first.high, second.low, second.high)
        return joiner in ("or", "than") or (is_closed and (joiner in ("and", ",") or second.field == "date"))
    return joiner != "with" and not (joiner == "than" and second.value in VAGUE_KINDS)


def _contradicts(old: Filter, new: Filter) -> bool:
    """Two values of one field with nothing to join them, as in "rent in May and fuel in June", are two questions."""
    first, second = old.any_of[0], new.any_of[0]
    if old.negated or new.field in (NAME, OWN) or {first.value, second.value} & VAGUE_KINDS:
        return False
    if second.value is not None:
        return {first.value, second.value} != {"direct_deposit", "any_deposit"}  # "has my salary been deposited"
    if new.field != "date":
        lows, highs = ([float(b) for b in pair if b] for pair in ((first.low, second.low), (first.high, second.high)))
        return new.field in ("amount", "balance") and bool(lows and highs) and max(lows) > min(highs)
    is_closed = None not in (first.low, first.high, second.low, second.high)
    if first.high and second.low is None and second.high and second.high > first.high:
        return True  # in "June right through to the end of August", the second would do nothing
    return is_closed and (not any(c.period.overlap(second.period) for c in old.any_of))


def _related_from(utterance: Utterance, subject: Subject, taken: Sequence[Span]) -> list[Token]:
    """The words from "with" on, in "customers with no cards"."""
    relations = [name for name, each in subject.fields.items() if each.type == "related"]
    if not relations:
        return []
    free = [token for token in utterance.tokens if not token.overlaps(taken) or token.of("noun")]
    head = next((token for token in free if subject.noun in token.of("noun")), None)
    for token in free:
        if head and token.start >= head.end and token.has("having", "not"):
            rest = [each for each in free if each.start >= token.start]
            others = (each.of("noun") for each in rest if subject.noun not in each.of("noun"))
            is_of_another = any(noun in relations for nouns in others for noun in nouns)
            sorts = (each.has("is", "product") or (each.has("amount") and each.value.currency) for each in rest)
            return rest if is_of_another or (subject.noun == "customers" and any(sorts)) else []
    return []


def _pieces(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    return cut(tokens, lambda piece, token: token.has("and", "but") and any(each.has("noun", "is") for each in piece))


def _relation(utterance: Utterance, subject: Subject, found: Filters) -> None:
    relations = [name for name, each in subject.fields.items() if each.type == "related"]
    nouns = [noun for token in utterance.tokens for noun in token.of("noun") if noun in relations]
    other = SUBJECTS[nouns[0] if nouns else "accounts" if "accounts" in relations else relations[0]]
    telling = utterance.having("noun", "is", "product", "amount", "number")
    first = next((token for token in telling if token.has("is") or not token.has("having")), None)
    if first is None:
        return
    opening = utterance.between(0, first.start)
    negations = [token for token in opening if token.has("not", "except")]
    counts = [replace(first, value=replace(first.value, currency=None))] if first.has("number") else []
    ones = [t for t in opening if t.text == "one" and utterance.before(t).has("above", "at_least", "narrowing")]
    [count, *_] = [*operators.sizes(utterance, other.name, counts), *_of_one(utterance, other.name, ones), None]
    taken = [*(token.span for token in negations), *([count.span] if count else [])]
    inner = Filters()
    rest = utterance.part(token for token in utterance.tokens if not token.overlaps(taken))
    _Joining(rest, inner, []).join(_phrases(rest, other, (), None))
    condition = count.condition if count else Condition(field=other.name, low="1")
    if len(negations) < 2:
        found.kept.append(Filter(any_of=(condition.but(having=tuple(inner.kept)),), negated=bool(negations)))
        words = utterance.spans("having", f"noun.{other.noun}", *(f"field.{name}" for name in other.fields))
        found.spans += [*taken, *inner.spans, *words]
        found.missed += inner.missed
        # "Only active cards" says that they have no others.
        found.missed += (t.span for t in utterance.having("narrowing") if utterance.after(t).has("is") and not count)


def _of_one(utterance: Utterance, field: str, ones: Sequence[Token]) -> Iterator[Phrase]:
    """ "One" is no number to the tagger, since it is so often a pronoun."""
    for one in ones:
        operator = utterance.before(one)
        high = "1" if operator.has("narrowing") else None
        condition = Condition(field=field, low="1", high=high, strict=operator.has("above"))
        yield Phrase((condition,), operator.start, one.end)
