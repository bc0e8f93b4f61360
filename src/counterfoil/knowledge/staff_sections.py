"""Which clauses of a public document are kept for staff. Where a section's end is in doubt, so is all that follows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from counterfoil.base.errors import Invalid
from counterfoil.knowledge.clauses import Clause
from counterfoil.knowledge.formats.parsed import ParsedHeading
from counterfoil.knowledge.formats.wording import CLAUSE_NUMBER
from counterfoil.knowledge.sections import did_you_mean, in_section, is_led_in_by, is_under, section_names

UP_TO = " .. "
"""Parts a section's name from that of the first public heading after it."""


@dataclass(frozen=True, slots=True)
class Kept:
    clauses: list[Clause]
    warnings: list[str]


class NoSuchSection(Invalid):
    def __init__(self, section: str, names: Sequence[str]) -> None:
        super().__init__(f'has no section "{section}" to keep for staff.{did_you_mean(section, names)}')


def keep_for_staff(clauses: list[Clause], outline: Sequence[ParsedHeading], sections: Sequence[str]) -> Kept:
    """A misspelt name is refused, since it would publish the very text that it was meant to hide."""
    hidden, warnings = {clause.position for clause in clauses if clause.audience == "staff"}, []
    ends: dict[ParsedHeading, ParsedHeading | None] = {heading: None for heading in outline if heading.is_for_staff}
    for section in sections:
        first, _, last = section.partition(UP_TO)
        starts = [heading for heading in outline if _is_named(heading, first)]
        found = in_section(clauses, first) + [clause for clause in clauses if is_led_in_by(clause, first)]
        if not (starts or found):
            raise NoSuchSection(first, section_names(clauses))
        hidden |= set() if last else {clause.position for clause in found}
        ends |= {start: _named_after(start, outline, last) if last else ends.get(start) for start in starts}
        if last and not starts:
            raise NoSuchSection(first, [heading.path[-1] for heading in outline])
    told = {start: end for start, end in ends.items() if end}
    for start, end in ends.items():
        if any(outer.block < start.block < its_end.block for outer, its_end in told.items()):
            continue
        end = end or next(_sure_ends(start, outline), None)
        inside = [one for one in clauses if start.block <= one.block and (not end or one.block < end.block)]
        doubtful = [clause for clause in inside if clause.position not in hidden]
        hidden |= {clause.position for clause in inside}
        if doubtful and start not in told:
            warnings.append(_where_it_ends(start, doubtful[0], outline))
    kept = [replace(one, audience="staff") if one.position in hidden else _clear_of(told, one) for one in clauses]
    return Kept(kept, warnings)


def _clear_of(starts: Iterable[ParsedHeading], clause: Clause) -> Clause:
    """The layout may put public text under a staff section's heading, which its source line would then show."""
    names = {start.path[-1] for start in starts if start.block <= clause.block}
    return replace(clause, headings=tuple(name for name in clause.headings if name not in names))


def _is_named(heading: ParsedHeading, section: str) -> bool:
    return is_under(heading.path, section) and not is_under(heading.path[:-1], section)


def _named_after(start: ParsedHeading, outline: Sequence[ParsedHeading], name: str) -> ParsedHeading:
    later = [heading for heading in outline if heading.block > start.block]
    for heading in later:
        if _is_named(heading, name):
            return heading
    hint = did_you_mean(name, [heading.path[-1] for heading in later])
    raise Invalid(f'has no heading "{name}" after "{start.path[-1]}" for its public text to go on from.{hint}')


def _sure_ends(start: ParsedHeading, outline: Sequence[ParsedHeading]) -> Iterator[ParsedHeading]:
    """A heading that the file itself declares, or the next in the document's numbering."""
    number = _number(start)
    for heading in (heading for heading in outline if heading.block > start.block):
        its = _number(heading)
        follows = bool(its) and len(its) <= len(number) and its == (*number[: len(its) - 1], number[len(its) - 1] + 1)
        if heading.level <= start.level and (follows or not heading.is_inferred):
            yield heading
        if its and its <= number:  # steps that count from 1 again could reach the next number too
            number = ()


def _number(heading: ParsedHeading) -> tuple[int, ...]:
    found = CLAUSE_NUMBER.match(heading.path[-1])
    return tuple(map(int, found[1].split("."))) if found and found[1][0].isdigit() else ()


def _where_it_ends(start: ParsedHeading, first_doubtful: Clause, outline: Sequence[ParsedHeading]) -> str:
    name = start.path[-1]
    likely = [heading for heading in outline if heading.block <= first_doubtful.block][-1].path[-1]
    return (
        f'The layout doesn\'t show where the staff section "{name}" ends, so what follows it is kept for staff too. '
        f'If the public text goes on at "{likely}", give the staff section as "{name}{UP_TO}{likely}".'
    )
