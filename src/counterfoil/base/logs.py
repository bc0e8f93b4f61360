"""A server's log: one JSON object a line, with nothing that a customer wrote and nothing that names one."""

import json
import logging
import traceback
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from datetime import UTC, datetime

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


class JsonLines(logging.Formatter):
    def __init__(self, mask: Callable[[str], str]) -> None:
        super().__init__()
        self._mask = mask

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "event": self._event(record),
            **getattr(record, "facts", {}),
        }
        if request := request_id.get():
            line["request"] = request
        if record.exc_info and (error := record.exc_info[1]):
            line["errors"] = [{"type": type(each).__name__, "stack": _stack(each)} for each in _causes(error, set())]
        return json.dumps(line)

    def _event(self, record: logging.LogRecord) -> str:
        """A library's message may quote a request, so only where it came from is kept."""
        match record.name.partition(".")[0]:
            case "counterfoil":
                return self._mask(record.getMessage()) if record.args else str(record.msg)
            case "uvicorn":
                return str(record.msg).partition("\n")[0]
            case _:
                return f"A library's message, from {record.pathname}:{record.lineno}"


def log_as_json(level: str, mask: Callable[[str], str]) -> None:
    """To standard error. Libraries are heard from warnings up."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines(mask))
    handler.setLevel(level.upper())
    handler.addFilter(lambda record: record.levelno >= logging.WARNING or record.name.startswith("counterfoil."))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("counterfoil").setLevel(level.upper())
    logging.captureWarnings(True)
    logging.raiseExceptions = False  # logging's own report of a failed line prints that line's arguments


def _causes(error: BaseException, seen: set[int]) -> Iterator[BaseException]:
    if id(error) not in seen:
        seen.add(id(error))
        yield error
        members = error.exceptions if isinstance(error, BaseExceptionGroup) else ()
        for cause in filter(None, (*members, error.__cause__ or error.__context__)):
            yield from _causes(cause, seen)


def _stack(error: BaseException) -> list[str]:
    frames = traceback.walk_tb(error.__traceback__)
    return [f"{frame.f_globals.get('__name__')}:{line} {frame.f_code.co_name}" for frame, line in frames]
