"""Schemathesis sends each operation good and bad requests, made from the OpenAPI document."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.python.asgi import shutdown_lifespans

from counterfoil.api.server import create_api
from tests.support.apps import ADMIN, CHECKER, OPERATOR, PRIYA, bearer
from tests.support.histories import make_history

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 3))
"""For each operation. Raise it for a thorough run."""


@pytest.fixture
def schema(kestrel):
    yield schemathesis.openapi.from_asgi("/api/v1/openapi.json", create_api(kestrel))
    shutdown_lifespans()


def test_no_request_gets_a_500(kestrel, schema):
    history = make_history(kestrel, PRIYA, "quokka")
    real_ids = {
        "conversation_id": history.chat.id,
        "approval_id": history.pending.approval.id,
        "reply_id": history.greeting.id,
        "case_id": history.case_id,
    }
    operations = [found.ok() for found in schema.get_all_operations()]
    assert len(operations) > 50
    statuses = set()
    callers = [bearer(kestrel, who) for who in (ADMIN, OPERATOR, CHECKER, PRIYA)]

    for operation in operations:
        if operation.path.endswith("/sign-out") and "{" not in operation.path:
            continue  # it has no input, and would spoil the tokens

        @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(st.one_of([operation.as_strategy(generation_mode=mode) for mode in GenerationMode]), st.booleans())
        def ask(case, with_real_ids):
            if with_real_ids and case.path_parameters:
                case.path_parameters = {name: real_ids.get(name, each) for name, each in case.path_parameters.items()}
            for caller in callers:
                status = case.call(headers=caller).status_code
                assert status != 500
                statuses.add(status)
                if status not in (403, 404):
                    break

        ask()
    assert statuses >= {200, 404, 422}
