"""Compiled regular expressions, kept on disk from one start to the next. Losing them only costs time.

Python compiles a pattern in Python, and ours are large: that was a fifth of a start. It has no public way to store the
result, so this stands between the two halves of `re`, the compiler and the matcher, which checks whatever it is given.
"""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

MOST_PATTERNS = 2000

_compiler: Any = vars(re)["_compiler"]


@contextmanager
def patterns_kept_in(folder: Path) -> Iterator[None]:
    """Only for imports: a pattern that was made later might hold somebody's name."""
    file = folder / f"patterns-{_digest(sys.version)}.txt"
    programs = _read(file)
    count, compile_anew = len(programs), _compiler.compile

    def compile_once(pattern: Any, flags: int = 0) -> Any:
        if not isinstance(pattern, str):
            return compile_anew(pattern, flags)
        key = _digest(ascii((pattern, int(flags))))
        programs[key] = program = programs.pop(key, None) or _program_of(pattern, flags)  # the last used come last
        return _pattern_from(program, pattern)

    _compiler.compile = compile_once
    try:
        yield
    finally:
        _compiler.compile = compile_anew
    if len(programs) > count:
        _write(file, "\n".join(f"{key} {program}" for key, program in [*programs.items()][-MOST_PATTERNS:]))


def _program_of(pattern: str, flags: int) -> str:
    parsed = _compiler._parser.parse(pattern, flags)
    program = flags | parsed.state.flags, _compiler._code(parsed, flags), parsed.state.groups, parsed.state.groupdict
    return json.dumps(program, separators=(",", ":"))


def _pattern_from(program: str, pattern: str) -> Any:
    flags, code, groups, places = json.loads(program)
    names = {place: name for name, place in places.items()}
    return _compiler._sre.compile(pattern, flags, code, groups - 1, places, tuple(map(names.get, range(groups))))


def _digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:32]


def _read(file: Path) -> dict[str, str]:
    with suppress(OSError, ValueError):
        digest, _, lines = file.read_text(encoding="ascii").partition("\n")
        if digest == _digest(lines):  # a damaged pattern might still run, and mask too little
            return dict(line.split(" ", 1) for line in lines.split("\n"))
    return {}


def _write(file: Path, lines: str) -> None:
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=file.parent, prefix=".unfinished-") as scratch:
            (unfinished := Path(scratch, file.name)).write_text(f"{_digest(lines)}\n{lines}", encoding="ascii")
            unfinished.replace(file)
