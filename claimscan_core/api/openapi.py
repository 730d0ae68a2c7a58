"""Prints the OpenAPI description of the pages' routes, from which `make types` writes the scripts' types."""

import json
import re
from typing import Any

from claimscan_core.api import pages
from claimscan_core.desk.reviewing.options import DeskOptions


def _models_named_in(part: object) -> set[str]:
    return set(re.findall(r'#/components/schemas/([^"]+)', json.dumps(part)))


def describe() -> dict[str, Any]:
    """A request may leave out a field that has a default, but an answer always holds it, and its type should say so."""
    description = pages.build().openapi()
    models = description["components"]["schemas"]
    models[DeskOptions.__name__] = DeskOptions.model_json_schema()  # Streamlit delivers these, and no route does.
    operations = [operation for path in description["paths"].values() for operation in path.values()]
    requested = _models_named_in([operation.get("requestBody") for operation in operations])
    while nested := _models_named_in([models[name] for name in requested]) - requested:
        requested |= nested
    for name in models.keys() - requested:
        if "properties" in models[name]:
            models[name]["required"] = list(models[name]["properties"])
    return description


if __name__ == "__main__":
    print(json.dumps(describe()))
