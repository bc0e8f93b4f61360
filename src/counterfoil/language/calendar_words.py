"""The words for months, weekdays and spans of time, in folded English, Spanish and Bangla."""

from counterfoil.base.patterns import regex
from counterfoil.language.folding import BANGLA_ENDING


class Words:
    """Patterns, each with its meaning."""

    def __init__(self, meanings: dict[str, int]) -> None:
        self._meanings = {regex(words.replace("~", BANGLA_ENDING)): value for words, value in meanings.items()}
        self.pattern = "(?:" + "|".join(words.pattern for words in self._meanings) + ")"

    def __getitem__(self, word: str) -> int:
        return next(value for words, value in self._meanings.items() if words.fullmatch(word))


def _numbered(first: int, *words: str) -> Words:
    return Words({word: number for number, word in enumerate(words, first)})


# "~" stands for any Bangla case ending.
MONTHS = _numbered(
    1,
    "jan(?:uary|urary|uray)?|enero|জানু~",
    "feb(?:ruary|uary|urary|rary)?|febrero|ফেব্রু~",
    "mar(?:ch)?|marzo|মার্চ(?:ের|ে)?",
    "apr(?:il)?|abril|এপ্রিল~",
    "may|mayo|মে(?:তে)?",
    "june?|junio|জুন(?:ের|ে)?",
    "july?|julio|জুলাই~",
    "aug(?:ust|est)?|agust|agosto|আগস্ট~|আগষ্ট~",
    "sep(?:tember|temeber|etmber|tmber|t)?|sep?tiembre|সেপ্টেম্বর~",
    "oct(?:ober|obor)?|ocotber|octubre|অক্টোবর~",
    "nov(?:ember|emeber)?|noviembre|নভেম্বর~",
    "dec(?:ember|emeber)?|diciembre|ডিসেম্বর~",
)
WEEKDAYS = _numbered(
    0,
    "monday|lunes|সোমবার~",
    "tues(?:day)?|martes|মঙ্গলবার~",
    "wednesday|wensday|miercoles|বুধবার~",
    "thurs(?:day)?|jueves|বৃহস্পতিবার~",
    "friday|viernes|শুক্রবার~",
    "saturday|sabado|শনিবার~",
    "sunday|domingo|রবিবার~",
)
DAYS_FROM_TODAY = _numbered(
    -2,
    "(?:the )?day before yesterday|anteayer|antes de ayer|গত পরশু",
    "yesterday|yesturday|last night|ayer|anoche|গতকাল~",
    "today|tonight|this (?:morning|afternoon|evening)|hoy|আজ(?:কের|কে)?",
    "tomm?orr?ow|tmrw?|(?<!la )(?<!esta )mañana|আগামীকাল~",
    "(?:the )?day after tomorrow|pasado mañana",
)

HOLIDAYS = Words(
    {
        "(?:the )?new year'?s? day": 1_01,
        "(?:st\\.? )?valentine'?s day": 2_14,
        "halloween day": 10_31,
        "(?:christmas|xmas) eve": 12_24,
        "(?:christmas|xmas) day": 12_25,
        "boxing day": 12_26,
        "new year'?s eve": 12_31,
    }
)
"""Those with one date everywhere, as the month and two digits of the day."""

DAY, WEEK, FORTNIGHT, MONTH, QUARTER, YEAR = range(6)
UNITS = _numbered(
    DAY,
    "days?|dias?|দিন~",
    "weeks?|wks?|semanas?|সপ্তাহ~",
    "fortnights?",
    "months?|mths?|monht|mnth|mes(?:es)?|মাস~",
    "quarters?|trimestres?",
    "years?|yrs?|años?|anos?|বছর~",
)
SHIFTS = _numbered(
    -1,
    "last|lst|previous|prior|pasad[oa]|anterior|গত|আগের",
    "this|current|est[ea]|এই|এ|চলতি",
    "next|coming|proxim[oa]|que viene|আগামী",
)

_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth fifteenth "
    "sixteenth seventeenth eighteenth nineteenth twentieth"
)
_FIRST_TWENTY = _ORDINALS.split()
ORDINALS = _numbered(
    1, *_FIRST_TWENTY, *(f"twenty[ -]{word}" for word in _FIRST_TWENTY[:9]), "thirtieth", "thirty[ -]first"
)
