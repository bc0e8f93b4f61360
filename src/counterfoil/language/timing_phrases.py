"""The ways of saying when and how often, as patterns over folded English, Spanish and Bangla."""

import re

from counterfoil.base.patterns import regex
from counterfoil.language.calendar_words import ORDINALS, UNITS, WEEKDAYS, Words
from counterfoil.language.folding import BANGLA_ENDING, END, START

SHORT_WEEKDAYS = Words({"mon": 0, "tue": 1, "weds?": 2, "thur?": 3, "fri": 4, "sat": 5, "sun": 6})

_EVERY = r"(?:every(?: single)?|each|ev'?ry|cada|tod[oa]s l[oa]s|প্রতি|প্রত্যেক)"
_PER = rf"(?:{_EVERY} |(?:once |(?<!for ))(?:a|per) |once {_EVERY} |(?<=/) ?|(?:una vez )?(?:al|a la|por) )"
_WEEK, _MONTH = rf"(?:week|wk|semanas?|সপ্তাহ{BANGLA_ENDING})", rf"(?:month|mth|mo|mes(?:es)?|মাস{BANGLA_ENDING})"
_WEEKDAY = rf"(?P<weekday>{WEEKDAYS.pattern}|{SHORT_WEEKDAYS.pattern})"
_ANY_WEEKDAY = rf"(?:{WEEKDAYS.pattern}|{SHORT_WEEKDAYS.pattern})"
_FROM_THEN = r"(?: after(?: that)?| thereafter)?"
_MORNING = r"(?: mornings?)?"
_NUMBER = r"(?:3[01]|[12]\d|0?[1-9])"
_NTH = rf"(?:{_NUMBER}(?:st|nd|rd|th)|{ORDINALS.pattern})"
_NOT_MONEY = r"(?<![$£€¥₹৳])(?<!\d[.,])"
_WORDS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|fourteen|eighteen|twenty|thirty|dos|tres|seis"
_SEVERAL = rf"(?:\d{{1,3}}|{_WORDS}|(?:a )?(?:few|couple(?: of)?)|several)"
_LENGTH = rf"{_NOT_MONEY}(?P<count>{_SEVERAL}|an?|una?) (?P<unit>{UNITS.pattern})"
_DAY = (
    rf"(?:the |el (?:dia )?|day )?(?P<day>{_NTH}|(?<=[eyla] ){_NUMBER}|last|final|end|start|beginning|primero|"
    r"ultimo|fin(?:al)?)"
)
_DAY_OF = rf"{_DAY}(?: day| dia)?(?: of| in| de)?"
_AN_ORDER = r"(?:transfers?|payments?|deposits?|savings?|sweep|top[ -]?up|basis)"
_CLAUSE_ENDS = (
    r"(?= *(?:$|[,.;!?]|(?:from|to|into|and|please|pls|starting|instead|then|until|for|move|transfer|pay)\b))"
)


def _phrase(pattern: str) -> re.Pattern[str]:
    return regex(rf"{START}(?:{pattern}){END}")


AUTOPAY = _phrase(r"auto[ -]?(?:pay(?:ments?|s)?|debit)|automatic (?:re)?payments?|pagos? automaticos?")
SCHEDULING = _phrase(r"(?:re)?schedule|set ?up|book|arrange|queue|line up|start|create|programar?")
SCHEDULE_WORDS = _phrase(
    r"(?:re)?schedul(?:e|ed|ing)|(?:future|post|forward)[ -]dated?|upcoming|programa(?:r|d[oa]s?)?|automatically"
)
OF_SOMETHING_ELSE = _phrase(
    r"(?:my|our|the|this) (?:weekly|monthly|fortnightly)(?= (?!transfer|standing|order|one|fee|limit|[$£€\d])\w)"
)
"""As in "for my weekly shop"."""

# Where two overlap, the earlier in this list wins.
REPEATS = tuple(
    (_phrase(pattern), repeat)
    for pattern, repeat in (
        (rf"{_EVERY} (?:other|second|2nd|alternate) {_WEEKDAY}(?! (?:of|in) ){_MORNING}", "fortnightly"),
        (rf"(?:on )?alternate {_WEEKDAY}s", "fortnightly"),
        (
            rf"(?:once )?{_EVERY} (?:(?:other|second|2nd|alternate) week|(?:2|two|dos|দুই) (?:weeks|wks|{_WEEK})|"
            rf"(?:14|fourteen) days){_FROM_THEN}|{_PER}fortnight{_FROM_THEN}|"
            r"fortnightly|(?:two|2|bi)[ -]?(?:weekly|wkly)",
            "fortnightly",
        ),
        (rf"{_EVERY} (?:7|seven) days{_FROM_THEN}", "weekly"),
        (
            rf"(?:the |{_EVERY} )?(?:{_NTH}|last|final) (?:{_ANY_WEEKDAY}|(?:working|business|banking|week) ?day)"
            rf" (?:of|in) (?:{_EVERY}|the) month|"
            rf"(?:twice|thrice|{_SEVERAL} times) (?:(?:a|per|{_EVERY}) {UNITS.pattern}|weekly|monthly)|"
            rf"{_EVERY} (?:other|second|third|{_SEVERAL}) (?:{UNITS.pattern}|{_ANY_WEEKDAY}s?)|"
            rf"{_PER}(?:(?:working |business |week ?)?day(?! (?:after|before|of|\d))|quarter(?! of)|year|weekend|"
            rf"dia|año)|{_EVERY} (?:morning|night|evening)|(?:bi|semi|half|\w+)-(?:monthly|yearly|annually)|"
            r"(?:three|four|[34])[ -]weekly|"
            r"(?:bi|semi) ?monthly|daily(?! (?:\w+ )?limit)|nightly|quarterly|yearly|"
            r"annual(?:ly)?(?! fee)|on weekdays|প্রতিদিন",
            "other",
        ),
        (
            r"quincenal(?:mente)?|"
            rf"(?<!once )a (?:week|fortnight|month)(?= (?:from|on) (?:{_ANY_WEEKDAY}|today|tomorrow|now){END})",
            "unsaid",
        ),
        (rf"{_DAY_OF} {_EVERY} {_MONTH}", "monthly"),
        (rf"{_EVERY} (?P<day>{_NTH}|month[ -]end)(?: (?:day )?of the month)?", "monthly"),
        (rf"(?:the )?(?P<day>{_NTH})(?: day)? of the month", "of_the_month"),
        (rf"{_EVERY} {_WEEKDAY}s?{_MORNING}", "on_weekdays"),
        (rf"(?P<weekday>{WEEKDAYS.pattern})s", "on_weekdays"),
        (rf"{_PER}{_WEEK}{_FROM_THEN}|(?:weekly|wkly)(?! fee| limit)|semanal(?:mente)?|সাপ্তাহিক", "weekly"),
        (
            rf"{_PER}(?:calendar )?{_MONTH}{_FROM_THEN}|(?:monthly|mthly)(?! fee| limit)|pcm|mensual(?:mente)?|মাসিক",
            "monthly",
        ),
        (
            r"(?:just|only) (?:the |this )?once|once only|one[ -](?:off|time)(?: only)?|(?:solo )?una (?:sola )?vez|"
            r"^ *once(?= *(?:$|[,.]|on|please))|once(?=,? (?:on|tomorrow|next|this)\b)",
            "once",
        ),
        (
            r"from time to time|again and again|now and (?:then|again)|every so often|regular(?= thing)|"
            r"standing (?:orders?|instructions?)|re-?occurr?ing|recurr?(?:ing|ent|s)?|repeat(?:ing|ed|edly|s)?|"
            rf"(?:regular|standing|automatic|automated|auto)(?=[ -]{_AN_ORDER})|from (?:now|then) on|going forward|"
            r"regularly|ongoing|onwards?|thereafter|periodic(?:ally|[oa]s?)?|"
            rf"{_EVERY}(?= pay ?(?:day|check))",
            "recurring",
        ),
    )
)
DENIAL = regex(rf"{START}(?:not|instead of|rather than)(?: an?| on)? \Z")

NO_END = _phrase(
    r"(?:with )?no (?:end|last)(?: date)?|indefinitely|for ?ever|open[ -]ended|sin fin|শেষ নেই|"
    r"(?:until|till?) (?:further notice|cancell?ed|i (?:cancel|stop|say|tell you)(?: it| so| otherwise|(?: to)? stop)?)"
)
SO_MANY_TIMES = _phrase(
    rf"(?:for |stop(?:ping)? after )?{_NOT_MONEY}(?P<count>{_SEVERAL}) (?:times|payments|transfers|instal?lments|veces)"
)
LASTING = _phrase(rf"(?:for|over|durante|stop(?:ping)? after) (?:the next )?{_LENGTH}")
UNTIL = regex(
    rf"{START}(?:(?:up )?until|till?|through|thru|(?:ending|ends?|stop(?:ping)?|finish(?:ing)?) (?:on|in|"
    r"after)|hasta(?: el)?|"
    r"for (?=the rest of)) ?(?<= )(?!\d{4})(?P<rest>(?:(?! from | into | to )[^,.;!?])*[^ ,.;!?])"
)

DISTANCE = _phrase(
    rf"(?:(?P<ahead>in|en|dentro de) )?{_LENGTH}"
    rf"(?:'?s?'? time| from (?:now|(?P<origin>today|tomorrow|{WEEKDAYS.pattern}))|(?(ahead)|(?!)))"
)
DUE_DATE = _phrase(
    r"(?<!before )(?<!after )(?:on|by) (?:the|its|my|each) (?:payment )?due date|when (?:it'?s|it is) due"
)
VAGUE = _phrase(
    rf"(?:{_SEVERAL}|an?|the) (?:working |business )?{UNITS.pattern} (?:before|after|later|earlier|early)"
    rf"(?! tomorrow| yesterday)(?: (?:the )?(?:next|due date))?|{_ANY_WEEKDAY} (?:week|after next|fortnight)|"
    r"(?:on )?(?:that|the same) (?:day|date)|on the day|"
    r"(?:later|sometime|some time)(?: on)?(?: today)?|tonight|this (?:afternoon|evening)|overnight|shortly|eventually|"
    r"in (?:a (?:bit|while|little while)|the (?:future|new year))|(?:another|some other|a later|"
    r"a future) (?:day|time|date)|"
    rf"in (?:an?|{_SEVERAL}) (?:hours?|minutes|(?:working|business) days?)|(?:the )?next (?:working|business) day|"
    r"(?:on |at |after |before )?(?:my )?(?:next )?pay ?day|(?:the )?(?:end|start|beginning|"
    r"middle) of (?:the|this|next) (?:week|year)|"
    r"mid[ -]?month|(?:the )?middle of (?:the |this |next )?\w+|(?:before|after) (?:the|its|my) due date|mas tarde|পরে"
)
_EDGE = r"(?:the )?(?:(?P<last>(?:last|final) day|end)|first day|start|beginning) of"
EDGE_OF_THE_MONTH = _phrase(rf"{_EDGE} (?:the )?month|(?P<bare>month[ -]end|the last day{_CLAUSE_ENDS}|fin de mes)")
EDGE_OF = regex(rf"{START}{_EDGE} \Z")
WEEKDAY = _phrase(
    r"(?:(?P<next>next|proximo|আগামী) |(?:this coming|this|coming|este) |(?<=on )|"
    rf"(?={WEEKDAYS.pattern})){_WEEKDAY}{_MORNING}"
)
ONLY_A_DAY = regex(rf"the (?P<day>{_NTH})|(?P<bangla>{_NUMBER}) তারিখ{BANGLA_ENDING}")
DAY_OF_THE_MONTH = _phrase(
    rf"(?:the |el dia |day |el |(?<=on )(?={_NTH})|(?={_NUMBER}(?:st|nd|rd|th)))(?P<day>{_NTH}|"
    rf"{_NUMBER})(?: day)?{_CLAUSE_ENDS}"
)
DAY_ALONE = _phrase(rf"(?:the |el dia |day |el |^ *)(?P<day>{_NTH}|{_NUMBER}|last(?= day))(?: day)?{_CLAUSE_ENDS}")
RANGE = regex(r"-| (?:to|and|until|till?|through|thru|al?|hasta) ")
NOT_NOW = _phrase(r"not (?:right )?(?:now|yet)")
STARTING_NOW = _phrase(
    r"(?:start(?:ing|s)?|beginning|from|effective) (?:from )?(?:now|right away|immediately)|now(?=,? and\b)"
)
NOW = _phrase(r"(?<!for )now|right away|straight ?away|immediately|at once|asap|(?<!por )ahora|এখনই?")

LEAD_IN = regex(
    rf"{START}(?=\S)(?:(?P<denied>not(?! until| till?)|instead of|rather than) +|"
    r"(?P<corrected>no|sorry|actually|i meant?|"
    r"make that),? +)?"
    r"(?:(?P<bound>by|before|until|till|due(?: on)?|no later than|ahead of|in time for|and again(?: on)?) +|"
    r"(?P<loose>after|around|about|roughly|early|late|mid)[ -]+|"
    r"(?:(?:start(?:ing|s)?|begin(?:ning|s)?|commencing|effective|as of|"
    r"(?:wait|not) (?:until|till?)|first thing|"
    r"(?:with the )?first (?:one|payment|transfer)|"
    r"a partir del?|empezando) +)?(?:(?:on|from|for|in|at|el|desde) +)?)\Z"
)
"""The words just before a day."""
A_PURPOSE = regex(rf"{START}(?:for(?! me\b| us\b| [$£€]?\d)|to cover|due|because|since)\b[^,.;]*\Z")
