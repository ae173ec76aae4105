"""How tools and calls are written down for the model."""

from collections.abc import Mapping
from typing import Any

from callbacks.engine.budget import estimate
from callbacks.engine.schema import resolve
from callbacks.engine.tool import Schema, Tool

_TYPE_NAMES = {"string": "str", "integer": "int", "number": "float", "boolean": "bool"}
_DEEPEST_TYPE = 4


def call(name: str, arguments: Mapping[str, Any]) -> str:
    written = ", ".join(f"{key}={value!r}" for key, value in arguments.items())
    return f"{name}({written})"


def placeholder(name: str, arguments: Mapping[str, Any]) -> str:
    return "${" + call(name, arguments) + "}"


def summary(tool: Tool) -> str:
    """One line: the signature and what the tool is for."""
    fields = _fields(tool.parameters, tool.parameters, 0)
    return f"{tool.name}({fields}) - {_one_line(tool.description, 300)}"


def definition(tool: Tool) -> str:
    """The summary, then a line for each parameter that has a description."""
    lines = [
        f"  {name}: {_one_line(schema['description'], 160)}"
        for name, schema in tool.parameters.get("properties", {}).items()
        if isinstance(schema, dict) and schema.get("description")
    ]
    return "\n".join([summary(tool), *lines])


def token_cost(tool: Tool) -> int:
    """An estimate of what its definition takes in a prompt."""
    return estimate(definition(tool))


def _one_line(text: str, most: int) -> str:
    line = " ".join(text.split())
    if len(line) <= most:
        return line
    whole_sentences, _, _ = line[:most].rpartition(". ")
    return f"{whole_sentences}." if whole_sentences else line[:most]


def _fields(schema: Schema, root: Schema, depth: int, quote: str = "") -> str:
    required = schema.get("required", ())
    return ", ".join(
        f"{quote}{name}{quote}{'' if name in required or depth else '?'}: "
        f"{_type_name(inner, root, depth + 1)}"
        for name, inner in schema.get("properties", {}).items()
    )


def _type_name(schema: Schema, root: Schema, depth: int) -> str:
    schema = resolve(schema, root)
    kind = schema.get("type")
    if "enum" in schema:
        return "|".join(map(repr, schema["enum"]))
    if kind == "array":
        has_items = schema.get("items") and depth < _DEEPEST_TYPE
        return f"list[{_type_name(schema['items'], root, depth + 1)}]" if has_items else "list"
    if kind == "object":
        has_fields = schema.get("properties") and depth < _DEEPEST_TYPE
        return "{" + _fields(schema, root, depth, "'") + "}" if has_fields else "dict"
    return _TYPE_NAMES.get(str(kind), "any")
