"""Warns of staff text in a public document. It only warns: an admin decides who reads what."""

import re
from collections.abc import Iterable

from counterfoil.knowledge.clauses import Clause

_STAFF = r"(?:staff|employees?|colleagues?|agents?|tellers?|advis[eo]rs?|personnel|back[- ]office)"
_CUSTOMERS = r"(?:the |a |any )?(?:customers?|clients?|members?|callers?|cardholders?|public)"
_NEVER = r"(?:do not|don['’]t|never|must not|should not|not to|not for)"

# "Internal transfers" and "keep your PIN confidential" are public, so neither word counts alone.
_INTERNAL_HEADING = re.compile(
    rf"^\W*(?:internal|confidential|restricted)\W*$|[(\[:–—-]\s*(?:internal|confidential|restricted|staff)\W*$"
    rf"|^\W*(?:internal|confidential)\s*[)\]:–—]|\bfor (?:\w+ )?{_STAFF}\W*$"
    rf"|\b(?:internal|{_STAFF}) (?:notes?|guidance|guidelines|procedures?|instructions?|scripts?|memo|handbook)\b",
    re.IGNORECASE,
)
_INTERNAL_TEXT = re.compile(
    rf"\b(?:internal|{_STAFF})(?: use|['’] eyes)? only\b|\bfor (?:internal|staff) use\b|\bnotes? (?:to|for) {_STAFF}\b"
    rf"|\b{_NEVER} (?:tell|inform|advise|alert) {_CUSTOMERS}\b"
    rf"|\b{_NEVER} (?:be )?(?:shar|disclos|reveal|mention|show|distribut|volunteer|quot)\w*(?: \w+){{0,4}}"
    rf" (?:with|to) {_CUSTOMERS}\b"
    rf"|\bnot for (?:customers?|publication|distribution|external|public)\b|\boverride code\b",
    re.IGNORECASE,
)


def internal_looking(clauses: Iterable[Clause]) -> dict[str, str]:
    """Each public section that looks internal, with the words that make it look so."""
    found: dict[str, str] = {}
    for clause in clauses:
        if clause.audience != "public":
            continue
        for heading in clause.headings or (clause.title,):
            if _INTERNAL_HEADING.search(heading) or _INTERNAL_TEXT.search(heading):
                found.setdefault(heading, heading)
                break
        else:
            if match := _INTERNAL_TEXT.search(clause.text_with_notes):
                found.setdefault(clause.section, match[0])
    return found
