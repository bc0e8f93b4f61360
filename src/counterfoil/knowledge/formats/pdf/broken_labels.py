"""Which price a line belongs to, where a label runs over several lines and only one of them has it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, groupby, pairwise

from counterfoil.knowledge.formats.pdf.aligned import Strip
from counterfoil.knowledge.formats.pdf.page import Line
from counterfoil.knowledge.formats.wording import ITEM_START, STAFF_MARKER, carries_on, is_unfinished, opens_with_value


@dataclass(slots=True)
class Breaks:
    """By the index of a line."""

    starts: dict[int, bool] = field(default_factory=dict)
    """Whether it starts a row, where the page shows that."""
    strays: set[int] = field(default_factory=set)
    """Those that could as well go with the price above as with the one below."""

    def cut(self, run: range, at: int) -> None:
        self.starts |= {index: index == at for index in range(run.start, run.stop + 1)}


def find_breaks(strips: list[Strip], parted: list[bool], tied: set[int]) -> Breaks:
    """A rule or a space stands over each line that is `parted`, and a price half a line over each that is `tied`."""
    breaks = Breaks()
    if sum(map(is_priced, strips)) < 2:
        return breaks
    labels = _Labels(strips, parted, tied)
    for run in labels.bare_runs():
        head = next(filter(labels.heads_rows, run), 0)
        if head and not labels.wraps_onto(head, up_to_prices=True):
            breaks.starts[head] = True
    places = {run: found for run in labels.bare_runs() if (found := labels.places_to_cut(run))}
    cuts = {run: found[0] for run, found in places.items() if not found[1:]}
    unsure = [run for run in places if run not in cuts]
    for run, at in cuts.items():
        breaks.cut(run, at)
    # Where prices stand in the sure rows. One with the only unsure lines on its other side may have it in the middle.
    lone = unsure[0] if len(unsure) == 1 else range(-2, -2)
    has_lines_under = bool(tied) or any(at > run.start and run.start - 1 != lone.stop for run, at in cuts.items())
    has_lines_over = bool(tied) or any(at < run.stop and run.stop + 1 != lone.start for run, at in cuts.items())
    is_centred = bool(tied) or any(
        at < run.stop and breaks.starts.get(run.stop + 1) is False for run, at in cuts.items()
    )
    tops = [run for run in unsure if labels.is_at_the_top(run)]
    are_groups = len(unsure) > 1 and unsure[0] in tops and all(map(labels.is_over_several, unsure))
    are_wraps = len(unsure) > 1 and all(
        not labels.is_at_the_top(run) and labels.wraps_onto(run.start) for run in unsure
    )
    for run in unsure:
        first, *_, last = places[run]
        if are_groups or (tops[1:] and run in tops and len(run) == 1):
            breaks.starts |= {run.start: True, run.stop: True}
        elif not has_lines_under and (has_lines_over or (tops == [run] != unsure and run.start < labels.first)):
            breaks.cut(run, first)
        elif run in tops:
            breaks.starts[run.start] = True
            is_doubtful = run.start < labels.first and not (has_lines_under or carries_on(strips[run.start].line.text))
            breaks.strays |= {run.start} if is_doubtful else set()
        elif has_lines_under and not has_lines_over:
            breaks.cut(run, last)
        elif is_centred and (at := run.start + _lines_over(run.start - 1, breaks, tied)) in places[run]:
            breaks.cut(run, at)
        elif (first, last) == (run.start, run.stop) and not (
            are_wraps or labels.wraps_onto(run.start, up_to_prices=True)
        ):
            breaks.starts |= {at: at in places[run] for at in range(first, last + 1)}
            breaks.strays |= set(places[run][:-1])
    return breaks


def is_priced(strip: Strip) -> bool:
    return bool(strip.cells[0]) and any(map(opens_with_value, strip.texts[1:]))


def _lines_over(index: int, breaks: Breaks, tied: set[int]) -> int:
    """A price in the middle of its label has as many lines under it as over it."""
    over = next(count for count in range(index + 2) if breaks.starts.get(index - count, True))
    return over + (index + 1 in tied)


class _Labels:
    def __init__(self, strips: list[Strip], parted: list[bool], tied: set[int]) -> None:
        self._strips, self._parted, self._tied = strips, parted, tied
        self._lines = {at: Line(strip.cells[0]) for at, strip in enumerate(strips) if strip.cells[0]}
        self._priced = {at for at, strip in enumerate(strips) if is_priced(strip)}
        self.first = min(self._priced)
        self._margins = sorted(self._lines[at].box.left for at in self._priced)
        edges = zip(*((line.box.left, line.box.x, line.box.right) for line in self._lines.values()), strict=True)
        lefts, *others = (len({round(x / 2) for x in edge}) for edge in edges)
        self._is_flush = lefts <= min(others)
        self._bare = {at for at in self._lines if not any(strips[at].cells[1:])}
        blocks = Counter(block for at, block in enumerate(accumulate(parted)) if at in self._priced)
        self._are_rows_parted = sum(count == 1 for count in blocks.values()) >= max(2, 0.6 * len(self._priced))
        firsts = [at for at in self._priced if parted[at] or at - 1 not in self._bare] or self._priced
        self._has_capitals = sum(carries_on(self._lines[at].text) for at in firsts) < max(2, len(firsts) / 2)
        self._usual = Counter(self._lines[at].style for at in firsts).most_common(1)[0][0]

    def bare_runs(self) -> Iterator[range]:
        """Lines with no value that stand together, beside a priced one."""
        for is_bare, group in groupby(range(len(self._strips)), key=self._bare.__contains__):
            indexes = list(group)
            starts = [at for at in indexes[1:] if self._parted[at]]
            for start, stop in pairwise([indexes[0], *starts, indexes[-1] + 1]) if is_bare else ():
                if self._may_join(start, start - 1) or self._may_join(stop, stop):
                    yield range(start, stop)

    def _may_join(self, line: int, priced: int) -> bool:
        return priced in self._priced and not self._parted[line]

    def places_to_cut(self, run: range) -> list[int]:
        """Each line at which the next row may start. There is none if the run may hold a row of its own."""
        ends = [(run.start, run.start - 1), (run.stop, run.stop)]
        if any(self.heads_rows(at) for at in run):
            return []
        joins = {at: self._joins(at) for at in range(run.start, run.stop + 1)}
        joins |= {line: False for line, priced in ends if not self._may_join(line, priced)}
        cuts = [at for at, joined in joins.items() if joined is False]
        places = [at for at, joined in joins.items() if joined is None]
        is_open_below = cuts == [run.start] and places and not self._are_rows_parted
        if is_open_below:  # a name with no price may head the rows under it
            return [*cuts, *places]
        return cuts * (len(cuts) == 1) if cuts else places

    def _joins(self, at: int) -> bool | None:
        if at not in self._lines or at - 1 not in self._lines:
            return False
        above, line = self._lines[at - 1], self._lines[at]
        if at in self._tied:
            return True
        if ITEM_START.match(line.text) or above.text.endswith(":"):
            return False
        if (carries_on(line.text) and self._has_capitals) or is_unfinished(above.text):
            return True
        if line.style != above.style and self._usual in (line.style, above.style):
            return above.style == self._usual
        if step := self._indent(above, line):
            return step > 0
        # Two lines that are both set off from a label's first are of the same one.
        is_indented = self._hangs(at) or (line.box.left > self._margins[0] + 2 and at - 2 in self._bare)
        return True if (is_indented or line.style != self._usual) and at - 1 in self._bare else None

    def _indent(self, above: Line, line: Line) -> float:
        step = line.box.left - above.box.left
        return step if abs(step) > 2 and self._is_flush else 0

    def _hangs(self, at: int) -> bool:
        return at in self._bare and self._lines[at].box.left > self._margins[-1] + 2

    def heads_rows(self, at: int) -> bool:
        line, usual = self._lines[at], self._usual
        if STAFF_MARKER.search(line.text):
            return True
        if at in self._tied or carries_on(line.text):
            return False
        is_coloured = line.style.colour != usual.colour and any(
            abs(a - b) > 0.2 for a, b in pairwise(line.style.colour)
        )
        if (
            is_coloured
            or line.style.bold > usual.bold
            or line.style.size > 1.05 * usual.size
            or line.text.endswith(":")
        ):
            return True
        under = [self._lines[one] for one in (at + 1, at + 2) if one in self._priced and at + 1 in self._priced]
        if not under or carries_on(under[0].text) or is_unfinished(line.text):
            return False
        if ITEM_START.match(under[0].text) and not self._hangs(at):
            return True
        is_in_capitals = line.text.isupper() > under[0].text.isupper() and len(line.text) > 5
        is_named_again = len(under) > 1 and all(_stems(line.text) & _stems(one.text) for one in under)
        are_indented = all(self._indent(line, one) > 0 for one in under)
        return are_indented or ((is_in_capitals or is_named_again) and not self._are_rows_parted)

    def is_at_the_top(self, run: range) -> bool:
        return run.start < self.first or self._parted[run.start]

    def is_over_several(self, run: range) -> bool:
        return len(run) == 1 and {run.stop, run.stop + 1} <= self._priced

    def wraps_onto(self, at: int, *, up_to_prices: bool = False) -> bool:
        """Whether the line above had no room for its first word, in a column as wide as the longest label."""
        if at - 1 not in self._lines:
            return False
        above, word = self._lines[at - 1].box, self._lines[at].words[0].box
        values = min(cell[0].box.left for one in self._priced for cell in self._strips[one].cells[1:] if cell)
        longest = max(line.box.right for line in self._lines.values())
        return above.right + word.width > max(0.85 * longest, above.left + 0.8 * (values - above.left) * up_to_prices)


def _stems(text: str) -> set[str]:
    return set(re.findall(r"\b[^\W\d]{3,4}(?<!for)(?<!and)", text.lower()))
