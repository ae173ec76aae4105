"""Turns a server's names, schemas and results into the engine's."""

from __future__ import annotations

import json
import re
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from jsonschema import Draft202012Validator, SchemaError

from callbacks.engine.text import Language, Text, UserError
from callbacks.engine.tool import Result, Schema, Tool
from callbacks.tools.cutting import cut
from callbacks.tools.mentions import file_names, reading_examples
from callbacks.tools.naming import tool_name

if TYPE_CHECKING:
    from mcp import types

_ANYTHING: Schema = {}


def callable_name(title: str) -> str:
    """Both get-weather and getWeather become get_weather."""
    try:
        return tool_name(re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", title))
    except UserError:
        return "tool"


def parameters(schema: Schema, hide: Callable[[str], str]) -> Schema:
    """What cannot be checked here is left for the server to check."""
    clean: Schema = _cleaned(schema, schema, hide)
    given = clean.get("properties")
    properties = given if isinstance(given, dict) else {}
    try:
        Draft202012Validator.check_schema(clean)
    except SchemaError:
        return {"type": "object", "properties": dict.fromkeys(properties, _ANYTHING)}
    # Required ones first, since arguments without names fill them in order.
    names = sorted(properties, key=lambda name: name not in clean.get("required", ()))
    ordered = {n: properties[n] if isinstance(properties[n], dict) else _ANYTHING for n in names}
    return clean | {"type": "object", "properties": ordered}


def with_examples(tool: Tool) -> Tool:
    """Servers give none, and a question about a file shares few words with a description."""
    required = tool.parameters.get("required", ())
    if tool.name not in ("read_file", "read_text_file") or len(required) != 1:
        return tool
    return replace(tool, names_in=file_names, examples=reading_examples(required[0]))


def result(answer: types.CallToolResult, language: Language, hide: Callable[[str], str]) -> Result:
    parts = [_in_words(block, language) for block in answer.content]
    has_text = any(block.type == "text" and block.text for block in answer.content)
    if answer.structured_content is not None and not has_text:
        parts.insert(0, json.dumps(answer.structured_content, ensure_ascii=False))
    text = cut(hide("\n".join(parts).strip()), language)
    if answer.is_error:
        raise UserError(text or "The tool failed.", text or "A ferramenta falhou.")
    return Result(text or Text("Done, with no output.", "Feito, sem saída.").of(language))


def _in_words(block: types.ContentBlock, language: Language) -> str:
    if block.type == "text":
        return block.text
    if block.type == "resource_link":
        return f"{block.name}: {block.uri}"
    content = block.resource if block.type == "resource" else block
    if text := getattr(content, "text", None):
        return str(text)
    kind = content.mime_type or block.type
    return Text(
        f"[An attachment ({kind}) that cannot be shown here.]",
        f"[Um anexo ({kind}) que não pode ser mostrado aqui.]",
    ).of(language)


def _cleaned(part: Any, root: Schema, hide: Callable[[str], str]) -> Any:
    if isinstance(part, dict):
        return {
            key: _cleaned(value, root, hide)
            for key, value in part.items()
            if not (isinstance(value, str) and _leads_nowhere(key, value, root))
        }
    if isinstance(part, list):
        return [_cleaned(item, root, hide) for item in part]
    return hide(part) if isinstance(part, str) else part


def _leads_nowhere(key: str, value: str, root: Schema) -> bool:
    if key != "$ref":
        return key in ("$schema", "$id")
    start, *steps = value.split("/")
    target: Any = root if start == "#" else None
    for step in steps:
        target = target.get(step) if isinstance(target, dict) else None
    return target is None
