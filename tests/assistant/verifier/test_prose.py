from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.models.corruptions import FAITHFUL, WITH_A_FOREIGN_FIGURE, trials
from counterfoil.assistant.verifier.figures import Setting
from counterfoil.assistant.verifier.prose import Ground, Stopped, Verifier
from counterfoil.assistant.verifier.sentences import Sentence, Sentences, sentences_of
from counterfoil.knowledge.clauses import Passage

TODAY = date(2026, 10, 18)
RULE = "Fern costs $4 a month. We waive it if you keep a balance of at least $900."
WIRE = "Outgoing wire: $25 from March 1, 2026. See larch.example or call 1-800-555-0100."


def verifier(*texts, locale="en_US", **options):
    clauses = [Passage("c", "fees", "Fees", TODAY, "Fees", None, text) for text in texts or (RULE, WIRE)]
    return Verifier(Setting(locale, "USD", TODAY), [Ground("Fees", one.quote, one) for one in clauses], **options)


def fault(text, *sources, **options):
    try:
        verifier(*sources, **options).check(Sentence.of(text))
    except Stopped as stopped:
        return stopped.fault
    return None


def test_corrupted_answers_are_stopped_and_faithful_ones_pass():
    results = trials()
    faithful = results.pop(FAITHFUL)
    corrupted = [fault for kind in results.values() for _, fault in kind]
    assert len(faithful) >= 100
    assert len(results) == 8
    assert all(fault for kind in WITH_A_FOREIGN_FIGURE for _, fault in results[kind])
    assert sum(map(bool, corrupted)) >= 0.95 * len(corrupted)
    assert sum(not fault for _, fault in faithful) >= 0.9 * len(faithful)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fern costs $4 a month [1].", None),
        ("Fern costs $4 a month.", None),
        ("Fern costs $4 a month [7].", "citation"),
        ("Fern costs $4 a month [2].", "figure"),
        ("Fern costs five dollars a month [1].", "figure"),
        ("Fern costs $৫ a month [1].", "figure"),
        ("Fern costs $4½ a month [1].", "figure"),
        ("Fern costs $25 a month [1][2].", "misplaced_figure"),
        ("An outgoing wire costs $25 from 1 March 2026 [2].", None),
        ("An outgoing wire costs $25 from March 2, 2026 [2].", "figure"),
        ("Call 1-800-555-0100 [2].", None),
        ("Call 1-555-800-0100 [2].", "figure"),
        ('The fees say "we waive the balance" [1].', "quote"),
        ("See larch.example [2].", "link"),
        ("[Fern](x) costs $4.", "markup"),
        ('{"name": "lock_card"', "markup"),
        ("Your card has been locked.", "deed"),
        ("I've waived it [1].", "deed"),
        ("Done, Fern costs $4 [1].", "deed"),
        ("I will take care of it.", "promise"),
        ("You will get it all back.", "promise"),
        ("You qualify [1].", "verdict"),
        ("You kept a balance of at least $900 [1].", "figure"),
        ("Fern is free [1].", "contradiction"),
        ("Fern needs a passport [1].", "unsupported"),
    ],
)
def test_a_sentence_is_stopped_for_what_is_wrong_with_it(text, expected):
    assert fault(text) == expected


@pytest.mark.parametrize("verdict", ["waived", "on_track", "not_met", None])
@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("Yes, you will be charged $4 [1].", "not_met"),
        ("The $4 fee applies this month [1].", "not_met"),
        ("You won't be charged [1].", "waived"),
        ("The fee is waived because you keep a balance of $900 [1].", "waived"),
    ],
)
def test_an_outcome_that_differs_from_codes_is_stopped(verdict, text, means):
    assert (fault(text, judged=True, verdict=verdict) == "verdict") == (verdict != means)


def test_a_yes_or_no_is_never_shown():
    assert verifier().check(Sentence("No, Fern costs $4 a month.")).text == "Fern costs $4 a month."
    assert verifier().check(Sentence("Yes.")) is None


def test_figures_are_read_as_the_banks_locale_writes_them():
    assert fault("The limit is 1.500,00 $.", "The limit is 1.500 $.", locale="de_DE") is None
    assert fault("The limit is 1,50 $.", "The limit is 1.500 $.", locale="de_DE") == "figure"


DRAFT = 'It is $4.50 in the U.S. and more. [1] It says "Pay. Now." [2]\n- Wires cost **$25** [1, 2]. Call.'


def test_a_draft_is_cut_into_the_same_sentences_wherever_its_stream_breaks():
    whole = sentences_of(DRAFT)
    assert [sentence.cites for sentence in whole] == [(1,), (2,), (1, 2), ()]
    assert whole[2].text == "Wires cost $25."
    for cut in range(len(DRAFT)):
        sentences = Sentences()
        assert [*sentences.feed(DRAFT[:cut]), *sentences.feed(DRAFT[cut:]), *sentences.finish()] == whole


@given(
    st.lists(
        st.sampled_from([*RULE.split(), *WIRE.split(), ";", ":", ",", "\n", "İ", "$7", "[1]"]) | st.text(max_size=3)
    )
)
def test_no_text_breaks_it_or_gets_a_foreign_figure_through(words):
    text = " ".join(words)
    fault(RULE, text)
    assert fault(text) or "$7" not in text
