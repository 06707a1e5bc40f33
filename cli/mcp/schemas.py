"""JSON Schemas that are small, and that every client takes."""

from collections.abc import Callable
from typing import Any

from pydantic import BaseModel

Schema = dict[str, Any]


def for_input(model: type[BaseModel], *, brief: bool) -> Schema:
    """Self-contained, and without `additionalProperties`, on which google-genai raises."""
    whole = model.model_json_schema()
    definitions = whole.pop("$defs", {})

    def plain(schema: Schema) -> Schema:
        if brief and "anyOf" in schema:  # null is still taken, as the same as leaving it out
            forms = [form for form in schema.pop("anyOf") if form != {"type": "null"}]
            schema |= forms[0] if len(forms) == 1 else {"anyOf": forms}
        if "$ref" in schema:
            named = definitions[schema.pop("$ref").rpartition("/")[2]]
            schema = {key: named[key] for key in named.keys() - {"description"}} | schema
        if brief and not schema.get("default"):
            schema.pop("default", None)
        return _without(schema, "title", "additionalProperties")

    return _rewritten(whole, plain)


def for_output(*models: type[BaseModel]) -> Schema:
    """One that a reply of any of the models meets."""
    forms = [model.model_json_schema() for model in models]
    definitions = {name: each for form in forms for name, each in form.pop("$defs", {}).items()}
    whole = forms[0] if len(forms) == 1 else {"type": "object", "anyOf": forms}
    whole |= {"$defs": definitions} if definitions else {}
    return _rewritten(whole, lambda schema: _without(schema, "title", "description", "default"))


def _without(schema: Schema, *keywords: str) -> Schema:
    return {key: schema[key] for key in sorted(schema) if key not in keywords}


def _rewritten(schema: Schema, change: Callable[[Schema], Schema]) -> Schema:
    """It follows the keywords, since a property may have a keyword's name, such as `title`."""
    schema = change(dict(schema))
    for key, inner in schema.items():
        if key in ("properties", "$defs"):
            schema[key] = {name: _rewritten(each, change) for name, each in inner.items()}
        elif key == "anyOf":
            schema[key] = [_rewritten(each, change) for each in inner]
        elif key == "items":
            schema[key] = _rewritten(inner, change)
    return schema
