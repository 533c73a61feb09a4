"""The verdict of an independent JSON Schema validator."""

import functools
import importlib
import json
import sys
from typing import Any

from downloads import installed


@functools.cache
def _validator(schema: bytes) -> Any:
    sys.path.append(str(installed("jsonschema-rs==0.68.0")))
    return importlib.import_module("jsonschema_rs").validator_for(json.loads(schema))


def verdict(request: bytes) -> str:
    """The request is a schema, a NUL and a document."""
    schema, document = request.split(b"\0")
    return "valid" if _validator(schema).is_valid(json.loads(document)) else "invalid"
