"""Prints the API's OpenAPI document. Describing the routes calls no service, so this needs no database."""

import json
from unittest.mock import Mock

from counterfoil.api.server import create_api

print(json.dumps(create_api(Mock()).openapi()))
