from datetime import date
from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from counterfoil.language.amounts import find_amounts
from counterfoil.language.dates import find_periods
from counterfoil.language.masking import mask
from counterfoil.language.quantities import find_ages, find_last_four, find_percentages, find_terms
from counterfoil.language.scripts import check_language

WORDS = (
    "$ £ - . , / % ² ৫ İ 0 1 29 31 000 2025 9999 a one hundred million k point and to of the since between last "
    "next ago few years days weeks feb may monday q1 ending I'm cents half mil "
    "y de গত মাসে টাকা pin password GB29 \ud800"
)
pieces = st.sampled_from(WORDS.split()) | st.text(max_size=3)
texts = st.lists(st.tuples(pieces, st.sampled_from([" ", " ", ""])).map("".join), max_size=12).map("".join)


@settings(derandomize=True, deadline=None, max_examples=500)
@given(texts, st.sampled_from(["en_US", "es_ES", "bn_BD"]), st.booleans())
def test_any_text_gives_spans_in_order_and_no_error(text, locale, future_allowed):
    periods = find_periods(text, date(2028, 2, 29), locale, future_allowed=future_allowed)
    quantities = [find(text) for find in (find_ages, find_last_four, find_percentages, find_terms)]
    for mentions in (find_amounts(text, locale, "USD"), periods, *quantities):
        assert all(0 <= mention.start < mention.end <= len(text) for mention in mentions)
        assert all(first.end <= second.start for first, second in pairwise(mentions))
    assert all(mention.period.start <= mention.period.end for mention in periods)
    assert check_language(mask(text), ["en", "bn"]).language in ("en", "bn", None)
