"""Finds what only a person's own words can show to be private: a secret named earlier, a birth date, an address."""

import re
from collections.abc import Iterator

from counterfoil.language.calendar_words import MONTHS
from counterfoil.language.folding import END, LETTER, START, before, fold
from counterfoil.language.identifiers import (
    CODE,
    CVV,
    EMAIL,
    NAMES_OF_SECRETS,
    NOT_A_MEASURE,
    PASSWORD,
    STATE_OF_A_PASSWORD,
    Identifier,
    looks_like_a_password,
)
from counterfoil.language.scripts import common_words

BIRTH_DATE, ADDRESS = "date of birth", "address"

_SECRET_ANSWERS = (
    r"memorable (?:word|name|information|answer|place|date)|(?:security|secret) (?:answer|word|phrase)|maiden name"
)
_LOOSER_NAMES = {
    CVV: r"cid|(?:digit (?:code|number)|digits|code) on the (?:back|front)|the (?:3|three) digits",
    CODE: r"code(?= (?:you|that|they|i|from|sent|texted|in the))|(?:digit|texted|text|my|with|got) code|tan"
    r"|(?:texted|sms'?d|messaged) (?:me|it)",
    PASSWORD: rf"pas+ ?wo?r?d|pw|log[ -]?in (?:is|details|with)|sign in with|{_SECRET_ANSWERS}",
}
_NAMES = {
    kind: re.compile(rf"{START}(?:{names}|{_LOOSER_NAMES.get(kind, names)})s?{END}")
    for kind, names in NAMES_OF_SECRETS.items()
}

# Once a secret is named, a number is that secret unless the words beside it say what else it is.
_DIGITS = re.compile(rf"{START}(?<![$£€¥₹৳#])(?<!\d[.,/:-])\d(?:[ -]?\d){{2,7}}{END}(?![/:-]\d){NOT_A_MEASURE}")
_SOMETHING_ELSE_BEFORE = re.compile(
    r"\b(?:ending|ends|last (?:4|four)|card|account|acct|savings|checking|current|che(?:ck|que)|ref\w*"
    r"|error(?: code)?|call|dial"
    r"|move|transfer|send|pay|paid|spen[dt]|withdr[ae]w\w*|take|took|out|get|need|deposit|charged?|balance|limit|fee"
    r"|gave|asked for|owe|borrow|over|under|than|about|around|since"
    r"|(?<!keyed )(?<!put )(?<!putting )(?<!typed )in(?= (?:19|20)\Z)"
    rf"|{MONTHS.pattern}|rs|tk|usd|gbp|eur)\b(?: (?:in|with|is|was|of|me|digits|number|no|to|are))*"
    r"(?:(?<=no|rs|tk|ef)\.)?[ :]*(?:19|20)?\Z"
)
_SOMETHING_ELSE_AFTER = re.compile(
    r" ?(?:[€৳%]|(?:k|pounds|quid|dollars|bucks|euros|taka|rupees|from|into|to (?!\d)|in cash|out|card|account)\b)"
)
_POINTED_AT = re.compile(r"(?:^|\b(?:it|that|one|mine)(?:'?s| is| was)|\b(?:tried|typed|entered|or|to))\W{0,3}\Z")

_STATED = r"(?:'s| (?:is|was|es|should be|used to be)|\s?[:=])(?: (?:now|just|still|actually|definitely|probably))?"
_ENDS_A_CLAUSE = r"(?=[.,;!?]*\s*$|[.,;!?]+\s|\n| (?:and|but|so|which|because|if|can|please|pls|i|y|pero)\b)"
_QUOTED = r"[\"“'][^\"”'\n]{3,128}[\"”']"
_WORD = r"[^\s\[]\S{0,127}?"
_AFTER_ITS_NAME = re.compile(
    rf"(?: (?:for|on|to|of) [a-z' ]{{1,40}}?)?(?:,? which|,)?{_STATED}:? ?"
    rf"(?P<it>{_QUOTED}|{_WORD}(?: {_WORD}){{0,7}}?{_ENDS_A_CLAUSE})"
)
_POINTS_TO_A_WORD = re.compile(
    rf"{START}(?:(?:it|mine|one|answer){_STATED}|its|(?:(?:re)?set|changed) (?:it|my \w+) to"
    r"|(?:use[ds]?|using|chose|set)(?= \S+ (?:as|for) (?:my|a|the) pas)) "
    rf"(?P<it>{_QUOTED}|{_WORD}(?:{_ENDS_A_CLAUSE}|(?= (?:(?:as|for) \w+ pas|last |yesterday|when ))))"
)
_TOKEN = re.compile(r"(?<!\S)[\"“'(]?(?P<it>[^\s\[\]/]{5,128}?)[\"”').,;?]*(?!\S)")
_NO_PASSWORD = re.compile(
    r"\d+(?:st|nd|rd|th|[ap]m)|.*@.*\.\w+|i[A-Z][a-z]+\d*|[A-Z][a-z]+[A-Z][a-z]+|[A-Z]+(?:-[A-Z\d]+)+"
)

_DAY, _YEAR = r"(?:[12]\d|3[01]|0?[1-9])(?:st|nd|rd|th)?", r"(?:(?:19|20)\d\d|'?\d\d)(?!\d)"
_ORDINAL = r"(?:twenty[ -]|thirty[ -])?(?:first|second|third|[a-z]{3,8}th)"
_DATE = re.compile(
    rf"{START}(?<![\d/.-])(?:(?:(?:{_DAY}|{_ORDINAL})(?: of | de |[ /-])?{MONTHS.pattern}\.?"
    rf"|{MONTHS.pattern}\.? (?:the )?(?:{_DAY}|{_ORDINAL})){END}(?:(?:,? | de |[/-]){_YEAR})?"
    rf"|{_DAY}{MONTHS.pattern}{_YEAR}|\d\d?([ /.-])\d\d?\1{_YEAR}"
    rf"|(?:19|20)\d\d([/.-])\d\d?\2\d\d?|\d{{6}}(?:\d\d)?){END}"
)
_BIRTH = re.compile(
    rf"{START}(?:d\.?o\.?b|birth ?(?:date|day)?|b-?day|b(?=\.)|born|nacimiento|naci|cumpleaños|জন্ম\S*)"
    rf"(?:\W{{0,3}}(?:is|was|on|the|it|it's|that's|s|el|es|date|should|be|as|to|wrong|তারিখ"
    rf"|in [{LETTER}]+ on)){{0,6}}\W{{0,4}}\Z"
)
_LONG_AGO = re.compile(r"\D(?:19\d\d|200\d)$|^(?:19\d\d|200\d)\D|[/.-]\d\d?[/.][4-9]\d$")
_A_BOUND = re.compile(r"\b(?:before|after|since|from|between|and|until|to|by|opened(?: \w+){0,3}) (?:the )?\Z")

_SURE_STREETS = (
    r"street|st|road|rd|avenue|ave|lane|ln|boulevard|blvd|crescent|cres|terrace|gardens|gdns|grove|mews|parkway|pkwy"
    r"|highway|hwy|drive|dr|sarani|cct|pde|tce"
)
_OTHER_STREETS = (
    r"close|court|ct|way|place|pl|square|sq|circle|cir|hill|row|walk|park|green|view|rise|trail|loop|plaza|parade|alley"
)
_UNIT = r"(?:flat|apt|apartment|unit|suite|ste|house|room|floor|#)\.? ?#?\w{1,5}"
_HOUSE = r"\d{1,5}[a-z]?(?:[/-]\d{1,4}[a-z]?)?"
_NAME = rf"(?:[{LETTER}][{LETTER}'.-]*|\d+(?:st|nd|rd|th))"
_POSTCODE = (
    rf"(?:[a-z]{{1,2}}\d[a-z\d]? ?\d[a-z]{{2}}|[a-z]\d[a-z] ?\d[a-z]\d|(?<=[{LETTER},] )\d{{5}}(?:-\d{{4}})?){END}"
)
_TO_THE_POSTCODE = rf"(?:[.,\s]+{_UNIT}{END})?(?:\.?(?:[, \n]+{_NAME}){{0,5}}?[, \n]+{_POSTCODE})?"
_STREET = re.compile(
    rf"{START}(?<![$£€\d.,:/-])(?=(?P<it>(?:{_UNIT},? (?:{_NAME},? ){{0,3}}?)?{_HOUSE},? (?P<name>(?:{_NAME} ){{1,3}}?)"
    rf"(?:(?P<sure>{_SURE_STREETS})|{_OTHER_STREETS})(?: (?:[ns][ew]?|[ew]))?{END}(?P<rest>{_TO_THE_POSTCODE})))"
)
# Beside an address. Alone, a postcode is how people ask for the nearest branch.
_A_POSTCODE = re.compile(
    r"(?:\b(?:[A-Z]{2,3}|[A-Z][a-z]+,?|(?i:zip|post ?code|postal code)(?: is|:)?) (?=\d)|\b(?=[A-Za-z]))"
    r"(?P<it>\d{4,6}(?:-\d{4})?(?![.,]?\d)|(?i:[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d))\b"
)
_COUNTS = re.compile(r"\b(?:top|last|first|latest|biggest|largest|over|under|than|spent|paid|in|since|are|were) \Z")
_LEADS_TO_A_PLACE = re.compile(r"\b(?:at|to|from) \Z")
_OTHER_FORMS = re.compile(
    rf"{START}(?<!/)(?:{_HOUSE},? )?(?:(?:p\.? ?o\.? |post)box \d+|house #?\d+\w?,? road #?\d+\w?"
    rf"|(?<=\d )(?:rue|avenue|boulevard|chemin) d\w+ {_NAME}"
    rf"|(?:calle|avenida|avda\.?|paseo|carrera|rua|rue|ul\.) (?:{_NAME},? ){{1,4}}(?:n[º°o]\.? ?)?{_HOUSE}"
    rf"|(?:{_NAME} (?=stra))?[{LETTER}]*(?:stra(?:ss|ß)e|straat|gasse|weg|laan|gatan?|vägen|veien|vej|katu) {_HOUSE}"
    rf"|{_HOUSE} (?:{_NAME},? ){{1,3}}(?=[a-z]{{1,2}}\d[a-z\d]? \d[a-z]{{2}}{END})\w+ \w+"
    rf"|{_HOUSE} (?:[^\s.,!?]+\.? ){{0,3}}[^\s.,!?]+[.,\s]+(?=(?:apt|suite)\.? \d)(?:{_UNIT})){END}{_TO_THE_POSTCODE}"
)
_SAID_TO_BE_HOME = re.compile(
    rf"{START}(?:(?P<sure>(?<!mail )(?<!ip )(?<!web )(?<!branch )(?:address(?:es)?|addr){END}[^\w\s]{{0,2}}"
    r"(?: (?:is|was|to|from|now|should be|will be|has changed|its|it's|as)\b)*"
    r"|(?:live|living|lives|reside|residing|staying)(?: now)? (?:at|on)|vivo en|direccion(?: es)?|ঠিকানা)"
    r"|(?:i|we|i've|we've|i'm|am|have|just) mov(?:ed|ing)(?: house| home)? to"
    r"|(?P<sent>(?:post|mail|deliver|ship|sen[dt])(?:ed)?(?: [a-z]+){0,4}? to))[:,]? ?\n?"
    # A full stop after an abbreviation, as in "H.No. 8" or "St. Mary's", ends no address.
    r"(?P<it>[^\s\[](?:[^.!?;\n\[@]|\.(?=\w)|(?:(?<=\b\w)|(?<=\b(?:no|st|mt))|(?<=\b(?:apt|opp)))\.(?= )"
    r"|(?<=,)\n){3,140}?)"
    r"(?=[!?;]|(?<!,)\n|(?<!\b\w)(?<!\b(?:no|st|mt))(?<!\b(?:apt|opp))\.(?!\w)|\.?\s*$| \["
    r"|,? (?:and|but|so|since|from|to|on|in|last|next|this|please|pls|can|could|i|how|what|y)\b)"
)
_A_PLACE = re.compile(
    rf"\b(?:{_SURE_STREETS}|{_OTHER_STREETS}|cottages?|house|farm|lodge|barn|manor|villas?|flat|apartments?|apt|towers?"
    r"|building|block|colony|nagar|sector|rue|calle)\b"
)
# The words before one are an address if they name a street or a dwelling, or come in several parts.
_ENDS_AN_ADDRESS = re.compile(
    rf"{START}(?:[a-z]{{1,2}}\d[a-z\d]? ?\d[a-z]{{2}}|[a-z]\d[a-z] ?\d[a-z]\d|[a-z]\d\d [a-z][a-z\d]\d[a-z\d]"
    rf"|(?<=[{LETTER}] )\d{{5,6}}(?:-\d{{4}})?|(?:nsw|vic|qld|wa|sa|tas|act|nt) \d{{4}}){END}(?![.,]\d)"
)
_NO_PART_OF_AN_ADDRESS = re.compile(r"to|at|is|in|address|.*[:!?;\]]|.{4,}\.|.*/.*/.*")
_LOOKS_FOR_A_BRANCH = re.compile(r"\b(?:branch\w*|atms?|near\w*|closest)\b")

_DOT, _AT = r"(?: (?:dot|punto) | ?[(\[]dot[)\]] ?)", r"(?: (?:at|arroba) | ?[(\[]at[)\]] ?| ?@ ?)"
_SPELT_EMAIL = re.compile(
    rf"{START}(?P<name>\w+(?:(?:{_DOT}| (?:underscore|dash|hyphen) |[.-])\w+){{0,4}}(?: \d{{1,4}})?)(?P<at>{_AT})"
    rf"(?P<host>[\w-]+)(?:(?:{_DOT}|\.)[\w-]+){{0,2}}(?:{_DOT}|\.)(?:com|org|net|edu|gov|info|[a-z]{{2}}){END}"
)
_MAIL_HOSTS = re.compile(r"g(?:oogle)?mail|yahoo|hotmail|outlook|icloud|aol|proton(?:mail)?|btinternet|bigpond|gmx")
_SAID_TO_BE_AN_EMAIL = re.compile(r"(?:mail|correo|address|(?:reach|contact) me)(?: (?:is|es|to|at|on|me|it's))*\W*\Z")


def secret_named_in(text: str) -> str | None:
    """The kind of the last one that is named, which the next message may still refer to."""
    named = [(match.end(), kind) for kind, names in _NAMES.items() for match in names.finditer(fold(text))]
    return max(named)[1] if named else None


def find_personal_details(text: str, secret_so_far: str | None = None) -> list[Identifier]:
    """They may overlap."""
    folded = fold(text)
    named = sorted((match.end(), kind) for kind, names in _NAMES.items() for match in names.finditer(folded))
    addresses = list(_addresses(text, folded))
    postcodes = _A_POSTCODE.finditer(text) if addresses else ()
    found = [*_birth_dates(folded), *addresses, *(Identifier(ADDRESS, *each.span("it")) for each in postcodes)]
    found += _spelt_emails(folded)
    if ends := [end for end, kind in named if kind == PASSWORD] or [0] * (secret_so_far == PASSWORD):
        found += (Identifier(PASSWORD, *span) for span in _passwords(text, folded, ends))
    for digits in _DIGITS.finditer(folded) if named or secret_so_far else ():
        lead = before(folded, digits.start())
        if named and not _SOMETHING_ELSE_BEFORE.search(lead + digits[0][:2] * (digits[0][:2] in ("19", "20"))):
            kind = next((kind for end, kind in reversed(named) if end <= digits.start()), named[0][1])
        else:
            kind = (not named and _POINTED_AT.search(lead) and secret_so_far) or ""
        is_long_enough = len(digits[0]) > 3 or CVV in (kind, *(each for _, each in named))
        if kind and is_long_enough and not _SOMETHING_ELSE_AFTER.match(folded, digits.end()):
            found.append(Identifier(kind, *digits.span()))
    return found


def _passwords(text: str, folded: str, names_end_at: list[int]) -> Iterator[tuple[int, int]]:
    stated = [*(_AFTER_ITS_NAME.match(folded, end) for end in names_end_at), *_POINTS_TO_A_WORD.finditer(folded)]
    for match in filter(None, stated):
        words = match["it"].split()[:2]
        is_prose = any(word in common_words("en") | common_words("es") for word in words)
        if re.fullmatch(_QUOTED, match["it"]) or not (is_prose or all(map(STATE_OF_A_PASSWORD.fullmatch, words))):
            yield match.span("it")
    for token in _TOKEN.finditer(text):
        if looks_like_a_password(token["it"]) and re.search(r"[^\W\d_].*[^\W\d_]", token["it"]):
            yield from [token.span("it")] * (not _NO_PASSWORD.fullmatch(token["it"]))


def _birth_dates(folded: str) -> Iterator[Identifier]:
    """One beside its name, and any whole date of long ago that is no bound of a search."""
    for date in _DATE.finditer(folded):
        lead = before(folded, date.start())
        if _BIRTH.search(lead) or (_LONG_AGO.search(date[0]) and not _A_BOUND.search(lead)):
            yield Identifier(BIRTH_DATE, *date.span())


def _addresses(text: str, folded: str) -> Iterator[Identifier]:
    for street in _STREET.finditer(folded):
        name, whole = street["name"].split(), text[slice(*street.span("it"))]
        is_a_count = _COUNTS.search(before(folded, street.start()))
        is_a_name = not (is_a_count or any(word in common_words("en") for word in name))
        is_led_to = _LEADS_TO_A_PLACE.search(before(folded, street.start()))
        if is_a_name and (street["sure"] or street["rest"] or is_led_to or whole.istitle() or whole.isupper()):
            yield Identifier(ADDRESS, *street.span("it"))
    yield from (Identifier(ADDRESS, *street.span()) for street in _OTHER_FORMS.finditer(folded))
    for said in _SAID_TO_BE_HOME.finditer(folded):
        first, *rest = re.sub("^(?:the|a) (?=[A-Z])", "", text[slice(*said.span("it"))]).split()
        has_capitals = first.istitle() and any(map(str.istitle, rest))
        is_prose = fold(first) in {"a", *common_words("en")} and not has_capitals
        is_a_place = bool(_A_PLACE.search(said["it"]) and rest)
        if said["sent"]:
            is_one = is_a_place and "," in said["it"]
        else:
            has_a_number = bool(re.search(r"\d", said["it"])) and not STATE_OF_A_PASSWORD.fullmatch(first)
            is_one = is_a_place or has_a_number or (" " in (said["sure"] or "") and has_capitals)
        if is_one and not is_prose:
            yield Identifier(ADDRESS, *said.span("it"))
    yield from () if _LOOKS_FOR_A_BRANCH.search(folded) else _up_to_postcodes(text, folded)


def _up_to_postcodes(text: str, folded: str) -> Iterator[Identifier]:
    for postcode in _ENDS_AN_ADDRESS.finditer(folded):
        start = postcode.start()
        for word in reversed(list(re.finditer(r"\S+", folded[:start]))[-14:]):
            if _NO_PART_OF_AN_ADDRESS.fullmatch(word[0]) or word[0] in common_words("en") - {"the"}:
                break
            start = word.start()
        parts, is_a_place = folded.count(",", start, postcode.start()), _A_PLACE.search(folded, start, postcode.start())
        # Bare digits may be an amount.
        is_written_as_one = is_a_place and parts and (parts > 1 or not text[start : postcode.start()].islower())
        if is_written_as_one if postcode[0][0].isdigit() else (is_a_place or parts > 1):
            yield Identifier(ADDRESS, start, postcode.end())


def _spelt_emails(folded: str) -> Iterator[Identifier]:
    """ "I shopped at amazon dot com" has the same shape, so something else must mark one."""
    for spelt in _SPELT_EMAIL.finditer(folded):
        is_marked = spelt["at"] != " at " or re.search(r"[a-z](?:[._]| [a-z]+ )[a-z]", spelt["name"])
        is_marked = is_marked or _MAIL_HOSTS.fullmatch(spelt["host"])
        if not re.fullmatch(r"\S+@\S+", spelt[0]) and (
            is_marked or _SAID_TO_BE_AN_EMAIL.search(before(folded, spelt.start()))
        ):
            yield Identifier(EMAIL, *spelt.span())
