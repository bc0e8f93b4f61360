"""Finds the identifiers in a sentence: those known by shape or by name first, then what is left of its digits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import phonenumbers

from counterfoil.language.folding import BANGLA_ENDING, END, START, before, fold

CARD, ACCOUNT, IBAN, PHONE, EMAIL, NATIONAL_ID = "card", "account", "IBAN", "phone", "email", "national id"
CVV, PIN, CODE, PASSWORD = "CVV", "PIN", "one-time code", "password"


@dataclass(frozen=True, slots=True)
class Identifier:
    kind: str
    start: int
    end: int


_PLACEHOLDER = re.compile(
    r"\[(?:(?:card|account|iban) ending \w{4}|phone|email|national id|cvv|pin|one-time code|password)\]"
)
_EMAIL = re.compile(r"(?<![\w.+%-])[\w.+%-][\w.+%'-]{0,127}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,6}\.[^\W\d_]{2,24}")
_IBAN = re.compile(rf"{START}[a-z]{{2}}\d\d(?:[ -]?[a-z\d]){{11,30}}{END}")
_NATIONAL_ID = re.compile(
    rf"""{START}(?<!\d[-.])(?:
      \d{{3}}-\d\d-\d{{4}} | (?<!\d\ )\d{{3}}\ \d\d\ \d{{4}}(?!\ \d)  # United States
    | [a-z]{{2}}\d{{6}}[a-d] | (?!o[nfr]|[tn]o|i[sn]|at|by)[a-z]{{2}}(?:\ \d\d){{3}}\ [a-d]  # United Kingdom
    | (?:\d{{8}}|[xyz]-?\d{{7}})-?[a-z]  # Spain
    | [a-z]{{5}}\d{{4}}[a-z]  # India
    | [stfgm]\d{{7}}[a-z]  # Singapore
    | \d{{3}}\.\d{{3}}\.\d{{3}}-\d\d  # Brazil
    | [a-z]{{4}}\d{{6}}[hm][a-z]{{5}}[a-z\d]\d  # Mexico
    | \d{{5}}-\d{{7}}-\d  # Pakistan
    ){END}(?![-.]\d)""",
    re.VERBOSE,
)
_SORT_CODE_AND_ACCOUNT = re.compile(rf"{START}(?<!\d-)\d\d-\d\d-\d\d[ ,/]{{1,3}}\d{{8}}{END}")

_CURRENCY = r"(?:usd|eur|gbp|bdt|inr|sgd|aud|cad|jpy|chf|mxn|kwd|rs\.?|tk\.?)"
_FIGURE = r"(?:\d{1,3}(?:[ ,.]\d{3}){1,3}|\d{1,11})(?:[.,]\d{1,2})?(?!\d)"
_DAY = r"(?:[12]\d|3[01]|0?[1-9])"
_HARMLESS = re.compile(
    rf"""(?:[$£€¥₹৳₦₱₩]|{START}{_CURRENCY})\ ?{_FIGURE}
    | (?<![\d.,])(?:
        (?<!\d\ ){_FIGURE}\ ?(?:[€৳%](?!\d)|(?:{_CURRENCY}|dollars|pounds|euros|pesos|rupees|taka|yen){END}|টাকা)
      | (?<!\d[-/])(?:(?:19|20)\d\d([-/.])[01]\d\1[0-3]\d | {_DAY}([-/.]){_DAY}\2(?:19|20)?\d\d)(?![-/.]?\d)
      | (?<!\d/)\d\d?/(?:20)?\d\d?(?!/?\d)
      | \d\d?:\d\d(?::\d\d)?(?!\d)
      | (?:\d{{1,3}}(?:,\d\d\d?){{1,3}}(?:\.\d\d?)?(?<!,\d\d) | \d{{1,11}}[.,]\d\d?)(?![.,]?\d)
    )""",
    re.VERBOSE,
)

_LINK = r"(?:is|was|it'?s|es|era|number|no|num|code|numero|হল[ো]?|হচ্ছে|নম্বর|নাম্বার|কোড)"
_OF_WHAT = r"(?: (?:for|of|on|from|de) [a-z' \0]{1,40}?(?:(?:ending|ending in) \d{4})?(?= is| was| es|:))?"
_GAP = rf"{_OF_WHAT}(?:[\s:=#\"'(.,?-]{{0,4}}{_LINK}){{0,3}}[\s:=#\"'(.-]{{0,4}}"
_NOT_A_MEASURE = r"(?![.,]?\d|[ -]?(?:digit|character|time|day|hour|minute|second|per\b))"
_CHANGED = r"(?: (?:from|to|as|a)(?= \d)| (?:i got|i received|you sent(?: me)?)(?: is| was)?)?"


def _beside(kind: str, names: str, digits: str) -> Iterator[tuple[str, re.Pattern[str]]]:
    value = rf"\d(?:[ -]?\d){{{digits}}}(?![ -]\d{{4}})"
    yield kind, re.compile(rf"{START}(?:{names}){_CHANGED}{_GAP}(?P<it>{value}(?: to {value})?){_NOT_A_MEASURE}")
    yield (
        kind,
        re.compile(rf"{START}(?<!\d[ -])(?P<it>{value}) (?:is|was|as|es) (?:my|the|mi|el) (?:\w+ )?(?:{names}){END}"),
    )


_ID_NAMES = (
    r"ssn|social security|national (?:insurance|id(?:entity)?(?: card)?)|nino|nid|ni|passport|pasaporte|aadhaa?r|nric"
    r"|dni|nie|cpf|cnic|tax id|i?tin|social insurance|(?:driver'?s?|driving) licen[cs]e|id card|cedula"
    r"|এনআইডি|পাসপোর্ট|পরিচয়?়?পত্র"
)
_NAMED = (
    *_beside(
        CVV, r"cv[vc]2?|cv2|csc|(?:card )?security (?:code|number)|codigo de seguridad|digits on the back|সিভিভি", "2,3"
    ),
    *_beside(PIN, r"[mti]?-?pin|nip|passcode|clave|পিন", "3,7"),
    *_beside(
        CODE,
        r"otp|2fa|one[- ]time (?:pass)?(?:code|word)|(?:verification|security|auth\w{0,10}|sms|login|access|activation)"
        r" code|the code|codigo(?: de verificacion)?|ওটিপি",
        "3,7",
    ),
    (
        NATIONAL_ID,
        re.compile(rf"{START}(?:{_ID_NAMES}){_GAP}(?P<it>[a-z]{{0,5}}\d(?:[ .-]?\d){{5,17}}[a-z\d]{{0,6}}){END}"),
    ),
)
_PASSWORD = re.compile(
    rf"(?P<mine>{START}(?:my|mi) (?:\w+ ){{0,2}})?(?:pass ?word|passphrase|passwd|pwd|contraseña|পাসও{BANGLA_ENDING})"
    rf"{_OF_WHAT}(?P<link>(?: (?:is|was|to|es|হল[ো]?))?\s{{0,2}}[:=]\s{{0,2}}| (?:is|was|to|es|হল[ো]?) | )"
    r"(?P<it>[^\s\0]{3,128}?)(?=(?P<last>[.,;]?\s*$|[.,;]\s)|\s)"
)
_STATE_OF_A_PASSWORD = re.compile(
    r"\w+(?:ed|ing|ble|less|ly|ad[ao])|wrong|incorrect[ao]?|invalid|correct[ao]?|right|weak|strong|safe|secure|lost"
    r"|gone"
    r"|stolen|forgotten|reset|old|new|fine|okay|good|bad|short|long|broken|unknown|known|different|private|secret"
    r"|what|valid"
)

_RUN = re.compile(
    r"(?:\+ ?)?(?:\((?=\d{1,5}\)))?\d+(?:(?:[ \n]{1,3}|[._/*·]| ?-{1,2} ?| ?\(|\)[ -]?)\d+)*"
    r"(?P<extension> ?(?:x|ext\.? ?)\d{1,5})?"
)
_CUES = re.compile(
    rf"{START}(?:(?P<account>accounts?|acc?t|acc|a/c|savings|checking|cuenta|অ্যাকাউন্ট|একাউন্ট|হিসাব)|"
    rf"(?P<card>card|tarjeta|কার্ড)"
    r"|(?P<phone>(?:tele)?phone|tel|mobile|cell|call|ring|fax|whatsapp|text me|reach me|my number|telefono|movil"
    r"|celular|ফোন|মোবাইল))"
    r"(?![a-z])"
)


def find_identifiers(sentence: str, kept: re.Pattern[str] | None, region: str | None) -> list[Identifier]:
    search = _Search(sentence)
    search.pass_over(_PLACEHOLDER)
    if kept:
        search.pass_over(kept)
    if "@" in search.text:
        search.take(EMAIL, _EMAIL)
    search.take_passwords()
    if sum(map(str.isdigit, search.text)) >= 3:
        search.take_ibans()
        search.take(NATIONAL_ID, _NATIONAL_ID)
        search.take(ACCOUNT, _SORT_CODE_AND_ACCOUNT)
        search.pass_over(_HARMLESS)
        for kind, pattern in _NAMED:
            search.take(kind, pattern)
        search.found += (found for run in _RUN.finditer(search.text) for found in _read_run(run, region))
    return sorted(search.found, key=lambda identifier: identifier.start)


class _Search:
    """What is found, or known to be harmless, is blanked, so that no later pattern reads it again."""

    def __init__(self, sentence: str) -> None:
        self.sentence = sentence
        self.text = fold(sentence)
        self.found: list[Identifier] = []

    def pass_over(self, pattern: re.Pattern[str]) -> None:
        self.text = pattern.sub(lambda match: "\0" * len(match[0]), self.text)

    def take(self, kind: str, pattern: re.Pattern[str]) -> None:
        group: str | int = "it" if "it" in pattern.groupindex else 0
        self.text = pattern.sub(lambda match: self._note(kind, match, *match.span(group)), self.text)

    def take_ibans(self) -> None:
        self.text = _IBAN.sub(lambda m: self._note(IBAN, m, m.start(), m.start() + _iban_length(m[0])), self.text)

    def take_passwords(self) -> None:
        self.text = _PASSWORD.sub(
            lambda m: self._note(PASSWORD, m, *m.span("it")) if self._is_password(m) else m[0], self.text
        )

    def _is_password(self, match: re.Match[str]) -> bool:
        word = self.sentence[match.start("it") : match.end("it")]
        if re.fullmatch(r"[\d-]{1,3}|\d+-(?:\d\d?|[a-z]+)|[^\d@]*/.*", word):  # "8-12", "8-character", "PIN/OTP"
            return False
        if re.search(r"\d|[@#$%^&_]|[a-z][A-Z]|^[\"'“‘]\w+[\"'”’]$", word):
            return True
        stated = match["link"].strip() not in ("", "to") and (match["mine"] or match.start() == 0)
        return bool(
            stated and match["last"] is not None and word.isalpha() and not _STATE_OF_A_PASSWORD.fullmatch(match["it"])
        )

    def _note(self, kind: str, match: re.Match[str], start: int, end: int) -> str:
        if start < end:
            self.found.append(Identifier(kind, start, end))
        return match.string[match.start() : start] + "\0" * (end - start) + match.string[end : match.end()]


def _iban_length(candidate: str) -> int:
    """The pattern may run on into the next words; the check digits tell where the IBAN stops."""
    ends = [part.end() for part in re.finditer(r"\w+", candidate)]
    for end in reversed(ends):
        compact = re.sub(r"\W", "", candidate[:end])
        if len(compact) >= 15 and int("".join(str(int(c, 36)) for c in compact[4:] + compact[:4])) % 97 == 1:
            return end
    mistyped = re.match(r"\w{4}[ -]?(?:[a-z]{4})?(?:[ -]?\d){10,}", candidate)
    return mistyped.end() if mistyped else 0


def _read_run(run: re.Match[str], region: str | None) -> Iterator[Identifier]:
    """A run is digits with nothing but separators between them."""
    if len(run[0]) < 6:
        return
    text, start = run.string, run.start()
    groups = list(re.compile(r"\d+").finditer(text, start, run.start("extension") if run["extension"] else run.end()))
    cues = list(_CUES.finditer(before(text, start, 32)))
    cue = cues[-1].lastgroup if cues else None
    if re.search(r"[a-z_]-?$", before(text, start, 2)) and not (cues and cues[-1].end() == len(cues[-1].string)):
        if len(groups) > 1 and len(groups[0][0]) < 4:  # the end of a name, such as Savings2
            groups, start = groups[1:], groups[1].start()
        elif sum(len(group[0]) for group in groups) < 12:  # a reference, such as INV-20260001
            return
    if run[0][0] != "+" and (parts := _whole_numbers_among(groups)):
        for first, last in parts:
            yield Identifier(_kind_of(text[first:last], cue, region) or ACCOUNT, first, last)
    elif kind := _kind_of(text[start : groups[-1].end()], cue, region):
        yield Identifier(kind, start, run.end())


def _whole_numbers_among(groups: list[re.Match[str]]) -> list[tuple[int, int]]:
    """Parts a card or account number from small numbers beside it, so that its last four digits are the right ones."""
    sizes = "".join(chr(ord("a") + min(len(group[0]), 20) - 1) for group in groups)  # "dddd" is four groups of four
    spans = []
    for shape in re.finditer(r"dddd(?:c)?|df[de]|[h-t]", sizes):
        own = groups[shape.start() : shape.end()]
        if shape[0] == "ddddc" and _luhn("".join(group[0] for group in own[:4])):
            own = own[:4]
        if len(own) == 1 or _luhn("".join(group[0] for group in own)):
            spans.append((own[0].start(), own[-1].end()))
    text = groups[0].string
    set_apart = all(
        text[start - 1 : start] not in ("-", "/", ".") and text[end : end + 1] != "-" for start, end in spans
    )
    rest = [group[0] for group in groups if not any(start <= group.start() < end for start, end in spans)]
    if len(groups) == 1 or not set_apart or sum(map(len, rest)) > 5 or any(part[0] == "0" for part in rest):
        return []
    return [] if _are_plain_numbers(text[groups[0].start() : groups[-1].end()]) else spans


def _kind_of(written: str, cue: str | None, region: str | None) -> str | None:
    digits = re.sub(r"\D", "", written)
    if written.isdigit():
        return _kind_of_unbroken(digits, cue, region)
    if written[0] == "+" and 7 <= len(digits) <= 16:
        return PHONE
    if len(digits) < 7 or _are_plain_numbers(written):
        return None
    if cue == ACCOUNT and "(" not in written and not (len(digits) >= 15 and _luhn(digits)):
        return ACCOUNT
    if len(digits) >= 14 or (len(digits) >= 12 and cue != PHONE and digits[0] != "0"):
        return CARD
    return PHONE if len(digits) >= 8 or cue == PHONE or re.fullmatch(r"\d{3}[ -]\d{4}", written) else None


def _kind_of_unbroken(digits: str, cue: str | None, region: str | None) -> str | None:
    if len(digits) >= 12:
        is_account = len(digits) > 19 or (cue == ACCOUNT and not (len(digits) >= 15 and _luhn(digits)))
        return ACCOUNT if is_account else PHONE if cue == PHONE and len(digits) < 14 else CARD
    if digits.endswith("00000" if len(digits) >= 8 else "00") and digits[0] != "0":
        return None
    if len(digits) < 8:
        return cue if cue == ACCOUNT or (cue == PHONE and len(digits) == 7) else None
    if cue is None and digits[0] == "0" and len(digits) >= 10 and _can_be_dialled(digits, region):
        return PHONE
    return PHONE if cue == PHONE else ACCOUNT


def _are_plain_numbers(written: str) -> bool:
    """Whether broken digits are a clause number, a large amount, a range, or a row of round figures or of years."""
    parts = re.findall(r"\d+", written)
    if re.fullmatch(r"\d\d?(?:\.\d\d?){1,3}(?:[ -]+\d\d?(?:\.\d\d?){1,3})*|\d{1,4}\.\d{3,8}", written):
        return True
    if re.fullmatch(r"[1-9]\d{0,2}(?:(?:\.\d{3}){1,2}|(?:[ .]\d{3}){0,2}[ .]000)", written):
        return True
    if re.fullmatch(r"(?:[01]\d|2[0-3])[03]0 ?- ?(?:[01]\d|2[0-4])[03]0", written):
        return True
    if "(" in written or any(len(part) > 9 or (part[0] == "0" and part != "0") for part in parts):
        return False
    numbers = [int(part) for part in parts]
    rising = all(low < high for low, high in pairwise(numbers))
    if all(1950 <= number <= 2100 for number in numbers):
        return True
    if len(numbers) == 2 and rising and numbers[1] % 100 in (0, 99):
        return True
    if re.search(r"[^\d\s/]", written):
        return False
    is_round = all(number % 5 == 0 for number in numbers) and not re.fullmatch(r"\d{3} \d{3} \d{3}[1-9]", written)
    return is_round or (rising and numbers[0] < 13 and numbers[-1] <= 360)


def _luhn(digits: str) -> bool:
    doubled = (sum(divmod(int(digit) * (1 + place % 2), 10)) for place, digit in enumerate(reversed(digits)))
    return sum(doubled) % 10 == 0


def _can_be_dialled(digits: str, region: str | None) -> bool:
    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(digits, region))
    except phonenumbers.NumberParseException:
        return False
