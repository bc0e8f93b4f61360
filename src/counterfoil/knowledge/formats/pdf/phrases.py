"""Words become phrases, which end at a wide gap, a rule or a dot leader. Raised figures become footnote markers."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from counterfoil.base.patterns import regex
from counterfoil.knowledge.formats.pdf.page import Box, Page, Phrase, Word, into_lines, side_by_side
from counterfoil.knowledge.formats.wording import BULLETS, ends_with_whole_amount, is_value, opens_with_value, raised
from counterfoil.language.currencies import SIGN

_LEADER = regex(r"[._·]{4,}|…{2,}\.*")
_LABEL = regex(rf"[{BULLETS}✗o*†‡–-]|\(?(?:\d{{1,3}}|[a-zA-Z]|[ivxIVX]{{1,4}})[.)]|[QA]\d*[:.]|\ufdd0.*\ufdd1")
_SECTION_NUMBER = regex(r"\d{1,2}(?:\.\d{1,2})*\.?")
_SIGN = regex(rf"[A-Z]{{0,2}}{SIGN}|%")
_WIDE_GAP = 3.4
"""In spaces."""


def find_phrases(page: Page) -> list[Phrase]:
    uprights = sorted(rule for rule in page.rules if not rule.width)
    phrases: list[Phrase] = []
    for run in _runs(_without_leaders(_with_bullets_level(page.words))):
        phrases.extend(_cut(_with_markers(_with_letters_joined(run)), uprights))
    lines = [_rejoined(_justified(line.phrases, phrases), uprights) for line in into_lines(phrases)]
    return [part for at, line in enumerate(lines) for part in _cut_like(line, lines[max(at - 1, 0) : at + 2])]


def _justified(line: Sequence[Phrase], page: list[Phrase]) -> list[Phrase]:
    """Evenly spaced words are one phrase, however far apart, if they start and end just where a nearby one does."""
    whole, first = list(line), line[0].box
    near = (one.box for one in page if abs(one.box.y - first.y) < 5 * first.height and one.words[2:])
    for box in near if line[1:] else ():
        parts = [one for one in whole if one.box.shared_width(box) > 0]
        words = [word for part in parts for word in part.words]
        if parts[1:] and words[2:] and abs(words[0].box.left - box.left) + abs(words[-1].box.right - box.right) < 1:
            gaps = [word.box.left - before.box.right for before, word in pairwise(words)]
            if max(gaps) - min(gaps) < 0.8:
                at = whole.index(parts[0])
                whole[at : at + len(parts)] = [Phrase(words)]
    return whole


def _cut_like(line: list[Phrase], near: list[list[Phrase]]) -> list[Phrase]:
    """A table's longest label may stand only a space from its price, which starts just where its neighbour's does."""
    words = line[0].words
    for label, price, *_ in (other for other in near if len(other) == len(line) + 1):
        if abs(label.box.left - line[0].box.left) < 0.3 and opens_with_value(price.text):
            for at in (at for at in range(1, len(words)) if abs(words[at].box.left - price.box.left) < 0.3):
                if opens_with_value(Phrase(words[at:]).text):
                    return [Phrase(words[:at]), Phrase(words[at:]), *line[1:]]
    return line


def _with_bullets_level(words: list[Word]) -> list[Word]:
    """A bullet's font may set it well off the line of its text."""

    def levelled(bullet: Word) -> Word:
        box = bullet.box
        near = [w.box for w in words if 0 <= w.box.left - box.right < 3 * w.style.size and w.box.shared_height(box) > 0]
        text = max(near, key=box.shared_height, default=box)
        return replace(bullet, box=box._replace(top=text.top, bottom=text.bottom))

    return [levelled(word) if word.text in f"{BULLETS}✗" else word for word in words]


def _without_leaders(words: list[Word]) -> Iterator[Word]:
    dots = [word.text in (".", "…") for word in words]
    for index, word in enumerate(words):
        if dots[index] and sum(dots[max(index - 2, 0) : index + 3]) >= 3:
            continue
        if not _LEADER.search(word.text):
            yield replace(word, text=word.text.rstrip(".") or ".") if sum(dots[index + 1 : index + 4]) == 3 else word
            continue
        head, *_, tail = _LEADER.split(word.text)
        # A letter is about twice as wide as a dot.
        letter = word.box.width / (len(word.text) + len(head + tail)) * 2
        if head:
            yield replace(word, text=head, box=word.box._replace(right=word.box.left + letter * len(head)))
        if tail:
            yield replace(word, text=tail, box=word.box._replace(left=word.box.right - letter * len(tail)))


def _runs(words: Iterator[Word]) -> list[list[Word]]:
    """Each word joins the run that ends just to its left, so columns need not share their baselines."""
    runs: list[list[Word]] = []
    open_runs: list[list[Word]] = []
    for count, word in enumerate(sorted(words, key=lambda word: word.box.left)):
        if count % 50 == 0:
            open_runs = [run for run in open_runs if word.box.left - run[-1].box.right < 3 * run[-1].style.size]
        y, size = word.box.y, word.style.size
        near = [run for run in open_runs if abs(run[-1].box.y - y) < 2 * size and _follows(run[-1], word)]
        if near:
            min(near, key=lambda run: abs(run[-1].box.y - y)).append(word)
        else:
            runs.append([word])
            open_runs.append(runs[-1])
    return runs


def _follows(last: Word, word: Word) -> bool:
    gap, small, large = word.box.left - last.box.right, *sorted((last.box.height, word.box.height))
    may_be_raised = small < 0.85 * large or _is_a_mark(last, word) or _is_a_mark(word, last)
    level = last.box.shared_height(word.box) > (0.3 if may_be_raised else 0.6) * small
    return level and -0.5 * large < gap < _WIDE_GAP * max(last.style.space, word.style.space)


def _is_a_mark(word: Word, host: Word) -> bool:
    """A footnote's sign that is raised right beside a word needn't be any smaller."""
    size = host.style.size
    is_lifted = host.box.bottom - word.box.bottom > 0.25 * size and word.box.top < host.box.top - 0.1 * size
    is_beside = is_lifted and word.style.size <= size and abs(word.box.shared_width(host.box)) < 1.3 * host.style.space
    return is_beside and raised(word.text) != word.text


def _with_letters_joined(run: list[Word]) -> list[Word]:
    """Type that is spaced out comes as a word for each letter."""
    if len(run) < 5 or not all(len(word.text) <= 2 and (word.text.isalpha() or word.text == "&") for word in run):
        return run
    usual = median(word.box.left - before.box.right for before, word in pairwise(run))
    words = run[:1]
    for word in run[1:]:
        if word.spaced or word.box.left - words[-1].box.right > usual + 0.15 * word.style.size:
            words.append(word)
        else:
            words[-1] = replace(words[-1], text=words[-1].text + word.text, box=Box.around([words[-1].box, word.box]))
    return words


def _with_markers(run: list[Word]) -> list[Word]:
    words: list[Word] = []
    for index, word in enumerate(run):
        host = max(run[max(index - 2, 0) : index + 3], key=lambda other: (other.style.size, other.box.bottom))
        lift = host.box.bottom - word.box.bottom
        are_cents = re.fullmatch(r"\d\d", word.text) and ends_with_whole_amount("".join(w.text for w in words[-2:]))
        is_raised = lift > 0.2 * host.style.size or (
            are_cents and not word.spaced and word.box.left - run[index - 1].box.right < 2
        )
        is_a_mark = any(_is_a_mark(word, other) for other in run[max(index - 1, 0) : index + 2])
        if is_a_mark or (word.style.size <= 0.87 * host.style.size and is_raised):
            text = raised(word.text)
            word = Word(text, word.box._replace(top=host.box.top, bottom=host.box.bottom), host.style, word.spaced)
        if word.text:
            words.append(word)
    return words


def _cut(run: list[Word], uprights: list[Box]) -> Iterator[Phrase]:
    """Tight columns show as a gap before a figure that is wider than the line's other spaces."""
    gaps = [word.box.left - before.box.right for before, word in pairwise(run)]
    plain_gaps = [gap for gap, word in zip(gaps, run[1:], strict=True) if gap > 1 and not is_value(word.text)]
    start = 0
    for index, gap in enumerate(gaps, 1):
        before, word = run[index - 1], run[index]
        space = max(word.style.space, min(plain_gaps, default=0))
        tight = gap > 1.6 * space and is_value(word.text) and not before.text.endswith((".", ":", ","))
        if tight or _is_ruled(before.box, word.box, uprights):
            yield Phrase(run[start:index])
            start = index
    if run:
        yield Phrase(run[start:])


def _is_ruled(left: Box, right: Box, uprights: list[Box]) -> bool:
    between = uprights[bisect_left(uprights, (left.right - 1,)) : bisect_left(uprights, (right.left + 1,))]
    return any(rule.top < right.y < rule.bottom for rule in between)


def _rejoined(phrases: list[Phrase], uprights: list[Box]) -> list[Phrase]:
    """Bullets, numbers and currency signs join their text, and so do the words of a loosely justified line."""
    gaps = [right.box.left - left.box.right for left, right in pairwise(phrases)]
    joined = phrases[:1]
    for index, phrase in enumerate(phrases[1:]):
        last, gap, size = joined[-1], gaps[index], phrase.style.size
        is_even = sum(abs(other - gap) < 0.3 for other in gaps[max(index - 1, 0) : index + 2]) >= 2 and gap < 2.5 * size
        is_justified = is_even and len(phrase.words) == 1 and sum(carried.text[0].islower() for carried in phrases) >= 2
        opens_a_clause = (
            len(joined) == 1 or last.text.count(".") > 1 or (len(phrase.words) > 6 and phrase.text[0].isupper())
        )
        is_number = _SECTION_NUMBER.fullmatch(last.text) and opens_a_clause and not is_value(phrase.text[:8])
        is_label = (
            (_LABEL.fullmatch(last.text) or is_number)
            and gap < 4.5 * size
            and phrase.text not in f"-–✗{BULLETS}"
            and not (last.text in "✓✗" and opens_with_value(phrase.text))
        )
        is_sign = (_SIGN.fullmatch(last.text) and phrase.text[0].isdigit()) or phrase.text == "%"
        wanted = is_justified or is_label or is_sign
        if wanted and side_by_side(last.box, phrase.box) and not _is_ruled(last.box, phrase.box, uprights):
            joined[-1] = Phrase(_with_markers([*last.words, *phrase.words]))
        else:
            joined.append(phrase)
    return joined
