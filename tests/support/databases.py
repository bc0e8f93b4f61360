"""Fresh databases for tests, of the kind that `--database` names."""

import shutil
import uuid
from pathlib import Path


class SQLiteFiles:
    """The same two methods as `Postgres`."""

    def __init__(self, folder):
        self.folder = folder

    def create_database(self, like=None):
        path = self.folder / f"{uuid.uuid4().hex}.db"
        if like:
            shutil.copy(like.removeprefix("sqlite:///"), path)
        return f"sqlite:///{path}"

    def drop_database(self, url):
        Path(url.removeprefix("sqlite:///")).unlink(missing_ok=True)
