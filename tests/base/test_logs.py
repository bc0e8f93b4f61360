import json
import logging

from counterfoil.base.logs import JsonLines
from counterfoil.language.masking import mask

SECRET = "my neighbour Zebedee"


def line(logger, message, *arguments, error=None):
    exc_info = error and (type(error), error, error.__traceback__)
    return JsonLines(mask).format(
        logging.LogRecord(logger, logging.ERROR, "somewhere.py", 7, message, arguments, exc_info)
    )


def fail_twice():
    try:
        int(SECRET)
    except ValueError as error:
        raise ExceptionGroup(SECRET, [KeyError(SECRET)]) from error


def test_an_unforeseen_error_leaves_its_types_and_places_but_no_text():
    try:
        fail_twice()
    except ExceptionGroup as error:
        written = line("uvicorn.error", "Exception in ASGI application\n", error=error)
    errors = json.loads(written)["errors"]
    assert [each["type"] for each in errors] == ["ExceptionGroup", "KeyError", "ValueError"]
    assert errors[-1]["stack"][-1].endswith("fail_twice")
    assert "Zebedee" not in written


def test_a_librarys_message_leaves_only_its_place():
    assert json.loads(line("mcp.server", f"Bad arguments: {SECRET}"))["event"].endswith("from somewhere.py:7")
    assert "Zebedee" not in line("uvicorn.error", "Bad request: %s", SECRET) + line("asyncio", SECRET)


def test_our_own_messages_are_masked():
    written = line("counterfoil.jobs", "A job failed: %s", "no user zeb@example.com, card 4111 1111 1111 1111")
    assert json.loads(written)["event"] == "A job failed: no user [email], card [card ending 1111]"
