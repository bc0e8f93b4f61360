"""Warns of staff text in a public document. It only warns: an admin decides who reads what."""

import re
from collections.abc import Sequence

from counterfoil.base.patterns import regex
from counterfoil.knowledge.clauses import Clause, Version
from counterfoil.knowledge.sections import in_section
from counterfoil.knowledge.staff_sections import UP_TO

_STAFF = r"(?:staff|employees?|colleagues?|agents?|tellers?|advis[eo]rs?|personnel|back[- ]office)"
_CUSTOMERS = r"(?:the |a |any )?(?:customers?|clients?|members?|callers?|cardholders?|public)"
_NEVER = r"(?:do not|don['’]t|never|must not|should not|not to|not for)"

# "Internal transfers" and "keep your PIN confidential" are public, so neither word counts alone.
_INTERNAL_HEADING = regex(
    rf"^\W*(?:internal|confidential|restricted)\W*$|[(\[:–—-]\s*(?:internal|confidential|restricted|staff)\W*$"
    rf"|^\W*(?:internal|confidential)\s*[)\]:–—]|\bfor (?:\w+ )?{_STAFF}\W*$"
    rf"|\b(?:internal|{_STAFF}) (?:notes?|guidance|guidelines|procedures?|instructions?|scripts?|memo|handbook)\b",
    re.IGNORECASE,
)
_INTERNAL_TEXT = regex(
    rf"\b(?:internal|{_STAFF})(?:(?: use|['’] eyes) only\b| only(?! \w))"
    rf"|\bfor (?:internal|staff) use\b|\bnotes? (?:to|for) {_STAFF}\b"
    rf"|\b{_NEVER} (?:tell|inform|advise|alert) {_CUSTOMERS}\b"
    rf"|\b{_NEVER} (?:be )?(?:shar|disclos|reveal|mention|show|distribut|volunteer|quot)\w*(?: \w+){{0,4}}"
    rf" (?:with|to) {_CUSTOMERS}\b"
    rf"|\bnot for (?:customers?|publication|distribution|external|public)\b|\boverride code\b",
    re.IGNORECASE,
)


def audience_warnings(version: Version, clauses: Sequence[Clause], previous: Version | None) -> list[str]:
    warnings = [
        f'The section "{section}" is public but looks internal ("{words}"). Mark it as a staff section if it is.'
        for section, words in internal_looking(clauses).items()
    ]
    if not previous:
        return warnings
    if previous.audience == "staff" and version.audience == "public":
        warnings.append(f"Version {previous.number} is for staff, but this one is public.")
    warnings += [
        f'The section "{section}" is for staff in version {previous.number}, but public in this one.'
        for section in previous.staff_sections
        if any(clause.audience == "public" for clause in in_section(clauses, section.partition(UP_TO)[0]))
    ]
    return warnings


def internal_looking(clauses: Sequence[Clause]) -> dict[str, str]:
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
