import pytest

from tests.support.documents import markdown
from tests.support.larch import FEES, SAVINGS, TERMS


@pytest.fixture
def publish(library, admin):
    def publish(text, document, effective="2026-01-01", **options):
        library.add(admin, [markdown(text, document, effective, **options)])

    return publish


@pytest.fixture
def larch(publish):
    for name, text in {"fees": FEES, "savings": SAVINGS, "terms": TERMS}.items():
        publish(text, name)


@pytest.fixture
def ask(knowledge, visitor):
    return lambda question, **options: knowledge.answerer.answer(visitor, question, **options)
