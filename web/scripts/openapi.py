"""Prints the API's OpenAPI document. It runs in a throwaway home, and never sees the developer's own settings."""

import json
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from counterfoil.api.server import create_api
from counterfoil.app import App
from counterfoil.base.settings import Settings

for name in [name for name in os.environ if name.startswith("COUNTERFOIL_")]:
    del os.environ[name]

with TemporaryDirectory() as home, App(Settings(home=Path(home))) as app:
    print(json.dumps(create_api(app).openapi()))
