from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory

from counterfoil.demo.generator import write_kestrel

SUITES = Path(__file__).with_name("suites")


@contextmanager
def kestrel_on_trial() -> Iterator[Path]:
    """Kestrel's folder on the day that its suites assume."""
    today = (SUITES / "TODAY").read_text(encoding="utf-8").strip()
    with TemporaryDirectory() as folder:
        write_kestrel(Path(folder), date.fromisoformat(today))
        (Path(folder) / "TODAY").write_text(today, encoding="utf-8")
        yield Path(folder)
