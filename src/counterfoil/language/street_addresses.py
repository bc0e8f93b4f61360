"""Each stretch of names and numbers between ordinary words is an address if it shows enough signs of one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import takewhile

from counterfoil.base.patterns import regex
from counterfoil.language.dates import date_spans
from counterfoil.language.folding import before
from counterfoil.language.identifiers import Identifier
from counterfoil.language.named_figures import is_round, speaks_of_money
from counterfoil.language.ordinary_words import is_common, is_ordinary
from counterfoil.language.spelt_digits import A_SMALL_NUMBER

ADDRESS = "address"

_ENOUGH_SIGNS = 4
_LETTER = r"a-zß-öø-\u1fff"  # of any alphabet, with its vowel signs
_START, _END = rf"(?<![{_LETTER}\d_])", rf"(?![{_LETTER}\d_])"
_STREET = regex(
    r"street|st|road|rd|avenue|ave?|lane|ln|boulevard|blvd|crescent|cres|terrace|gardens|gdns|grove|mews|parkway|pkwy"
    r"|highway|hwy|drive|dr|sarani|marg|cct|pde|tce|ct|pl|cir|broadway"
)
# The house number comes after these.
_STREET_BEFORE_ITS_NUMBER = regex(
    r"calle|avenida|avda|paseo|carrera|rua|rue|chemin|ul|ул|улица|οδός|utca|ut|utja|jalan|viale|piazza|corso|rr|sector"
    r"|p\.?o|postbox|psc|রোড|সড়ক|সেক্টর"
    rf"|[{_LETTER}]*(?:stra(?:ss|ß)e|str|straat|gasse|weg|laan|gatan?|gade|vägen|veien|vej|katu|ntie|platz|allee)"
)
_UNIT = regex(r"flat|apt|apartment|unit|suite|ste|house|room|floor|plot|block|blk|no|h\.no|p\.?o|box|c/o")
_WAY = regex(
    r"court|place|nagar|colony|square|sq|circle|hills?|row|walk|green|view|rise|trail|loop|plaza|parade|alley|quay|pike"
    r"|ridge|cove|crossing|bend|path|heights|esplanade|wharf|gate|mead|meadows?|fields?|vale|mount|side|croft|circus"
)
_PLACE = regex(
    r"park|trace|run|point|end|cottages?|house|farm|lodge|barn|manor|villas?|flats?|apartments?|apt|suite|towers?"
    rf"|building|block|close|way|yard|{_WAY.pattern}|{_STREET.pattern}|{_STREET_BEFORE_ITS_NUMBER.pattern}"
)
_JOINS_NAMES = regex(r"the|y|de[ls]?|la|du|upon|on|new|[nsew]")
_TOKEN = regex(
    rf"{_START}(?<![$£€₹@])(?<!\d[.,:])#?[{_LETTER}\d]+(?:(?:['/-]|(?<!\d)\.(?=[{_LETTER}]{{1,2}}\b))[{_LETTER}\d]+)*"
    rf"(?![.,:]\d\d|[%@]){_END}"
)
_NUMBER = regex(rf"#?(?:[a-z]-?)?\d{{1,6}}[a-z]?(?:[/-]\d{{1,4}}[a-z]?){{0,2}}|{A_SMALL_NUMBER}")
_LETTERED_POSTCODE = regex(
    r"\b(?:[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|[a-z]\d\d [a-z][a-z\d]\d[a-z\d])\b"
)
_POSTCODE = regex(
    rf"{_LETTERED_POSTCODE.pattern}|\b(?:(?:(?<=[{_LETTER},] )|^)\d{{5,6}}(?:-\d{{4}})?"
    r"|(?:nsw|vic|qld|wa|sa|tas|act|nt) \d{4})\b"
)
_ADDRESS = r"(?<!mail )(?<!ip )(?<!web )(?<!branch )addr(?:ess(?:es)?)?|direccion|ঠিকানা"
_TOPIC = regex(
    rf"{_START}(?:{_ADDRESS}|live[sd]?|living|resid\w+|stay(?:ing)?|vivo|home|my (?:\w+ )?(?:place|house|flat)"
    r"|(?:i|we|'ve|'m|'re|am|have|just) mov(?:ed|ing)(?! [\d$£€])|post(?:ed)?|mail(?:ed)?|deliver\w*|ship(?:ped)?"
    rf"|letters?|correspondence){_END}"
)
_SAID_TO_BE_ONE = regex(
    rf"(?:{_TOPIC.pattern}|\b(?:i'?m|we'?re|i am|we are|be)(?=(?: now)? at)|\b(?:sen[dt]|update)(?= [a-z ]*to ))"
    r"(?:\W{1,3}(?:is|was|to|from|at|on|en|es|now|be|should|will|has|changed|it|s|its|as|the|my|new|card|them|house|via))*"
    r"(?: (?:corner|\w+ side) of)?"
    r"[ :,=\n-]+\Z"
)
_LEADS_TO_A_PLACE = (" at ", " to ", " from ", " is ", " it's ", " its ")
_COUNTS = regex(
    r"\b(?:top|last|first|latest|biggest|largest|over|under|than|spent|paid|since|are|were|my|ending|card|check"
    r"|cheque|account|invoice|order|ref|reference|form) \Z"
)
_NUMBERED_SPOTS = ("store ", "register ", "till ", "pump ", "terminal ")
_SPENDING = regex(r"\b(?:spen[dt]|paid|pay|charge[ds]?|bought|payments?|refund|purchases?|transactions?)\b")
_LEADS_TO_A_PAYEE = regex(
    rf"(?:{_SPENDING.pattern}|\bdispute|\bhow much|\btotal)"
    r"(?: (?:[$£€]?[\d.,]+|at|(?<!refund )to|from|with|by|the|this|that|was|is))* \Z"
)
_OPENS_A_CLAUSE = regex(r"(?:^|[.!?\n,:]|\b(?:hi|hello|ok|okay|yes|yeah|sure|please))\s*\Z")
_A_MEASURE = regex(r"(?:day|week|month|year|time|hour|hr|min(?:ute)?|mile|km|[gt]b|point|dollar|pound|euro)s?\b")
_A_MAILBOX = regex(r"\b(?:p\.? ?o\.? ?box #?\d|[adf]po,? a[aep]\b)")
_NAMES_A_MAILBOX = regex(r"\bp\.? ?o\.? ?box(?: number| is|:)+ \Z")
_LOOKS_FOR_A_BRANCH = regex(r"\b(?:branch\w*|atms?|near\w*|closest)\b")
_IS_THE_BANKS = ("branch at ", "branch on ", "atm at ", "atm on ")
_A_ZIP_CODE = regex(r"\b(?:zip|post ?code|(?:zip|postal) code)\W*(?:is )?\Z")


@dataclass(frozen=True, slots=True)
class _Token:
    word: str
    start: int
    end: int
    is_capitalised: bool
    is_a_time: bool = False

    @property
    def is_a_number(self) -> bool:
        return bool(_NUMBER.fullmatch(self.word))


def speaks_of_an_address(folded: str) -> bool:
    return bool(re.search(rf"{_START}(?:{_ADDRESS}){_END}", folded))


def find_addresses(text: str, folded: str, is_expected: bool) -> list[Identifier]:
    is_the_topic = is_expected or bool(_TOPIC.search(folded))
    if not (is_the_topic or re.search(r"[\d,]", folded) or re.search(rf"\b(?:{A_SMALL_NUMBER}) ", folded)):
        return []
    tokens = [_Token(word[0], *word.span(), text[word.start()].isupper()) for word in _TOKEN.finditer(folded)]
    stretches = list(_stretches(tokens, folded))
    if not any(_signs(each, folded, is_the_topic, is_expected) >= _ENOUGH_SIGNS - 2 for each in stretches):
        return []  # dates are slow to find, and leaving them out would not make up the difference
    stretches = list(_stretches(_with_times_marked(tokens, folded), folded))
    found = [each for each in stretches if _signs(each, folded, is_the_topic, is_expected) >= _ENOUGH_SIGNS]
    # Alone, a postcode is how people ask for the nearest branch.
    found += [each for each in stretches if found and _has_a_postcode(each, folded)]
    return [Identifier(ADDRESS, each[0].start, each[-1].end) for each in found]


def _with_times_marked(tokens: list[_Token], folded: str) -> list[_Token]:
    numbers = {(token.start, token.end) for token in tokens if token.is_a_number and len(token.word) < 6}
    dates = [range(*span) for span in date_spans(folded) if span not in numbers]  # "2/14" may be a flat

    def is_a_time(token: _Token) -> bool:
        is_an_hour = token.word.endswith(("am", "pm")) and token.word[:-2].isdigit()
        return is_an_hour or any(token.start in date and token.end - 1 in date for date in dates)

    return [replace(token, is_a_time=True) if is_a_time(token) else token for token in tokens]


def _stretches(tokens: list[_Token], folded: str) -> Iterator[list[_Token]]:
    stretch: list[_Token] = []
    for place, token in enumerate(tokens):
        if stretch and not _are_joined(stretch[-1], token, folded):
            yield from _trimmed(stretch, folded)
            stretch = []
        if not re.fullmatch(_ADDRESS, token.word) and _may_be_part(
            token, stretch, tokens[place + 1 : place + 9], folded
        ):
            stretch.append(token)
        else:
            yield from _trimmed(stretch, folded)
            stretch = []
    yield from _trimmed(stretch, folded)


def _are_joined(first: _Token, second: _Token, folded: str) -> bool:
    gap = folded[first.end : second.start]
    is_short = (len(first.word) <= 4 and not first.is_a_number) or first.word.endswith("str")
    is_abbreviated = is_short and (second.word == "box" or not is_ordinary(second.word))
    return bool(
        re.fullmatch(r"[ ,\n]{1,4}| - |,? ?\n[^\w\n]{1,4}", gap) or (is_abbreviated and re.fullmatch(r"\.,? ?", gap))
    )


def _may_be_part(token: _Token, stretch: list[_Token], following: list[_Token], folded: str) -> bool:
    word, after = token.word, following[0] if following else None
    leads_to_a_street = _leads_to_a_street(token, following, folded)
    is_a_streets_name = leads_to_a_street and any(each.is_a_number for each in stretch[-3:])
    if token.is_a_time:  # but for "12 May Street"
        return is_a_streets_name or (token.is_a_number and leads_to_a_street)
    if re.search(r"\d", word) or (token.is_a_number and (leads_to_a_street or (after and after.is_capitalised))):
        return True
    if _UNIT.fullmatch(word) and re.match(r"\.? ?(?:#|\w?-?\d|box)", folded[token.end :]):
        return word != "no" or token.is_capitalised or folded[token.end] == "."
    if after and _links_names(token, stretch, after, folded, is_a_streets_name):
        return True
    if is_common(word) and not (stretch and _PLACE.fullmatch(word)):
        return is_a_streets_name and word in ("long", "first")
    if is_a_streets_name or _STREET_BEFORE_ITS_NUMBER.fullmatch(word):
        return True
    if _PLACE.fullmatch(word) and (stretch or not is_ordinary(word)):
        return True
    if token.is_capitalised:
        return not (is_ordinary(word) and re.search(r"(?:^|[.!?:\n])\s*\Z", before(folded, token.start)))
    rest = [each.word for each in takewhile(lambda each: not (each.is_capitalised or is_common(each.word)), following)]
    if _LETTERED_POSTCODE.search(" ".join(rest)) and not _TOPIC.fullmatch(word):
        return True
    # Whoever gives names their capitals has ended the address by leaving one off.
    return not (is_ordinary(word) or any(each.is_capitalised for each in stretch[-1:]))


def _leads_to_a_street(token: _Token, following: list[_Token], folded: str) -> bool:
    for each in following[:3]:
        if "," in folded[token.end : each.start] and is_ordinary(each.word):  # as in "2 cards, close one"
            return False
        if (is_a_place := bool(_PLACE.fullmatch(each.word))) or is_common(each.word):
            return is_a_place
    return False


def _links_names(token: _Token, stretch: list[_Token], after: _Token, folded: str, is_a_streets_name: bool) -> bool:
    word = token.word
    if word == "the" and token.is_capitalised and after.is_capitalised:
        return True
    if not stretch:
        return False
    if _JOINS_NAMES.fullmatch(word) and (after.is_capitalised or is_a_streets_name):
        return (word != "on" or token.is_capitalised) and not after.is_a_time
    if word == "and":
        return not is_common(after.word) and "corner of" in before(folded, stretch[0].start)
    is_a_state = len(word) == 2 if token.is_capitalised else len(stretch) > 2 and word in ("hi", "in", "me", "ok", "or")
    return is_a_state and bool(_POSTCODE.match(folded, after.start))


def _trimmed(stretch: list[_Token], folded: str) -> Iterator[list[_Token]]:
    """Without a last small number that counts something, as in "9 Elm Road, 3 weeks ago"."""
    if len(stretch) > 2 and re.fullmatch(r"\d{1,3}", stretch[-1].word):
        belongs = _UNIT.fullmatch(stretch[-2].word) or _STREET_BEFORE_ITS_NUMBER.fullmatch(stretch[-2].word)
        if not belongs and _A_MEASURE.match(folded, stretch[-1].end + 1):
            stretch = stretch[:-1]
    if stretch:
        yield stretch


def _has_a_postcode(stretch: list[_Token], folded: str) -> bool:
    start, end = stretch[0].start, stretch[-1].end
    is_named = _A_ZIP_CODE.search(before(folded, start))
    return bool(_POSTCODE.search(folded[start:end]) and (is_named or not folded[start:end].isdigit()))


def _signs(stretch: list[_Token], folded: str, is_the_topic: bool, is_expected: bool) -> int:
    lead, written = before(folded, stretch[0].start), folded[stretch[0].start : stretch[-1].end]
    rest = folded[stretch[-1].end :][:24]
    is_a_box = stretch[0].is_a_number and _NAMES_A_MAILBOX.search(lead) and not _A_MEASURE.match(rest, 1)
    if is_a_box or _A_MAILBOX.search(written):
        return _ENOUGH_SIGNS
    has_no_name = all(each.is_a_number or _UNIT.fullmatch(each.word) for each in stretch)
    if len(stretch) < 2 or (has_no_name and not is_the_topic):  # as in "block 5082, block 9614"
        return 0
    # The first word of each part is a name, whatever else it could be.
    later = [each.word for each in stretch[1:]]
    has_a_street = any(map(_STREET.fullmatch, later)) or any(
        _STREET_BEFORE_ITS_NUMBER.fullmatch(each.word) for each in stretch
    )
    has_a_place = has_a_street or any(_PLACE.fullmatch(each.word) for each in stretch)
    has_a_postcode = _has_a_postcode(stretch, folded)
    is_said = bool(_SAID_TO_BE_ONE.search(lead) or (is_expected and _OPENS_A_CLAUSE.search(lead)))
    if not has_a_postcode and (_is_a_measure(stretch, lead, is_said) or (not is_said and _is_a_payee(stretch, folded))):
        return 0
    is_likely = has_a_postcode or (is_said and (is_the_topic or has_a_place)) or speaks_of_an_address(folded)
    is_numbered = _is_numbered(stretch, folded, is_likely)
    numbers_a_spot = lead.endswith(_NUMBERED_SPOTS) and folded[stretch[0].end] == ","  # "store 719, lane 4"
    is_numbered = is_numbered and not (stretch[0].is_a_number and (numbers_a_spot or _COUNTS.search(lead)))
    is_the_banks = lead.endswith(_IS_THE_BANKS) or (lead.endswith(("the ", "your ")) and rest.startswith(" branch"))
    if is_the_banks or (not is_numbered and _LOOKS_FOR_A_BRANCH.search(folded)):
        return 0
    parts = len(re.findall(r"[,\n]+", written))
    # With nothing but its shape to go by, "90, Cushion" is a sum and an account's name.
    is_a_way = has_a_street or _PLACE.fullmatch(stretch[-1].word) or any(map(_WAY.fullmatch, later))
    is_marked = is_a_way or is_said or speaks_of_an_address(folded) or _LETTERED_POSTCODE.search(written)
    is_whole = has_a_postcode and stretch[0].is_a_number and len(later[-1]) > 4 and later[-1].isdigit()
    may_be_a_sum = speaks_of_money(folded) or (not is_the_topic and _breaks_at_a_sum(stretch, folded, parts))
    if may_be_a_sum and not (is_marked or is_whole):
        return 0
    is_set_off = stretch[-1].is_capitalised or stretch[1].is_capitalised or f" {lead}".endswith(_LEADS_TO_A_PLACE)
    is_alone = _OPENS_A_CLAUSE.search(lead) and re.match(r" ?(?:[.!,\n]|$|thank|please)", folded[stretch[-1].end :])
    has_a_name = not all(map(_is_plain, later)) or (len(later) > 1 and bool(_WAY.fullmatch(later[-1])))
    is_a_named_way = not _is_plain(later[0]) and any(map(_WAY.fullmatch, later))
    is_set_off |= bool(is_alone or is_a_named_way) and has_a_place and has_a_name and not _A_MEASURE.match(later[0])
    # One buys at a shop. What is itself bought is a house, unless goods follow its name.
    is_bought = lead.endswith("bought ") and has_a_place and all(map(is_common, re.findall(r"^ (\w+)", rest)))
    is_a_shop = bool(_SPENDING.search(lead + rest)) and not is_bought
    # In another language every word is unknown, so being unknown is not enough.
    if not (has_a_place or any(each.is_capitalised for each in stretch[1:]) or _LETTERED_POSTCODE.search(written)):
        return _ENOUGH_SIGNS * (is_said and is_numbered)
    return (
        2 * is_numbered
        + has_a_place
        + (has_a_street and (is_numbered or parts > 0 or bool(_STREET.fullmatch(later[-1]))))
        + 2 * has_a_postcode
        + min(parts, 2)
        + (is_numbered and is_set_off and (has_a_place or parts > 0 or (is_the_topic and len(stretch) > 2)))
        + is_the_topic
        + 2 * is_said
        - 2 * (is_a_shop and not (is_said or has_a_street or has_a_postcode))
    )


def _breaks_at_a_sum(stretch: list[_Token], folded: str, parts: int) -> bool:
    """A comma follows its number, and no more comes than a name. "45, Larkfield, Oxton" goes on to a town."""
    numbers = [each for each in stretch if each.is_a_number]
    cut = next((each for each in numbers if folded.startswith(",", each.end)), None)
    if not cut or (_has_a_postcode(stretch, folded) and not is_round(cut.word)):
        return False
    return parts == 1 or (len(numbers) == 1 and cut is not stretch[0] and not _UNIT.fullmatch(stretch[0].word))


def _is_plain(word: str) -> bool:
    return is_ordinary(word) or bool(_PLACE.fullmatch(word))


def _is_a_measure(stretch: list[_Token], lead: str, is_said: bool) -> bool:
    """ "A 10 minute drive" is one. "8 Mile Road" and "I live at 20 mile drive" are not."""
    number, unit, *rest = stretch
    if not (number.is_a_number and _A_MEASURE.fullmatch(unit.word)) or any(each.is_capitalised for each in rest):
        return False
    is_a_journey = len(rest) == 1 and rest[0].word in ("drive", "walk") and not (is_said or lead.endswith("at "))
    has_an_article = f" {lead}".endswith((" a ", " an ")) and not any(each.is_a_number for each in rest)
    return not rest or is_a_journey or has_an_article


def _is_a_payee(stretch: list[_Token], folded: str) -> bool:
    """Money goes to it, and its name runs on past the street's, as "21 Baker Street Bagels" does."""
    start, end = stretch[0].start, stretch[-1].end
    is_paid = _LEADS_TO_A_PAYEE.search(before(folded, start)) or _SPENDING.match(folded, end + 1)
    runs_on = not (_PLACE.fullmatch(stretch[-1].word) or stretch[-1].is_a_number or "," in folded[start:end])
    return bool(is_paid and runs_on)


def _is_numbered(stretch: list[_Token], folded: str, is_likely: bool) -> bool:
    """A house number stands before a name, or after a word that calls for one. Where one is likely, any name does."""
    for place, token in enumerate(stretch):
        if token.is_a_number and not _LETTERED_POSTCODE.match(folded, token.start):
            earlier, later = [each.word for each in stretch[:place]], stretch[place + 1 : place + 3]
            if any(map(_STREET_BEFORE_ITS_NUMBER.fullmatch, earlier[-4:])) or (
                earlier and earlier[-1] != "box" and _UNIT.fullmatch(earlier[-1])
            ):
                return True
            follows_a_name = earlier and stretch[place - 1].is_capitalised and not is_ordinary(earlier[-1])
            if is_likely and follows_a_name and len(token.word) < 5 and not _A_MEASURE.match(folded, token.end + 1):
                return True
            if any(not each.is_a_number for each in later) and not _POSTCODE.match(folded, token.start + 1):
                return True
    return False
