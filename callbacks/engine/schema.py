"""Fits the values that a model writes to a JSON schema."""

import re
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import UnknownType, best_match
from rapidfuzz import fuzz, process
from referencing import Registry
from referencing.exceptions import Unresolvable

from callbacks.engine.numbers import parse_argument
from callbacks.engine.text import Language, UserError, fold
from callbacks.engine.tool import Arguments, Schema

_BOOLEANS = {"true": True, "yes": True, "sim": True, "false": False, "no": False, "nao": False}
_TYPES_IN_WORDS = {
    "number": ("a number in digits", "um número em algarismos"),
    "integer": ("a whole number in digits", "um número inteiro em algarismos"),
    "boolean": ("true or false", "verdadeiro ou falso"),
    "string": ("text", "um texto"),
    "array": ("a list", "uma lista"),
    "object": ("a set of named values", "um conjunto de valores com nome"),
}
_MOST_REFERENCES = 8


def resolve(schema: Any, root: Schema) -> Schema:
    """The schema with its local `$ref` followed and an "or null" taken off."""
    for _ in range(_MOST_REFERENCES):
        if not isinstance(schema, dict):
            return {}
        choices = [s for s in schema.get("anyOf", ()) if s != {"type": "null"}]
        if str(schema.get("$ref")).startswith("#"):
            target = root
            for key in schema["$ref"].split("/")[1:]:
                target = target.get(key, {}) if isinstance(target, dict) else {}
            schema = target
        elif len(choices) == 1:
            schema = choices[0]
        elif isinstance(schema.get("type"), list):
            kinds = [kind for kind in schema["type"] if kind != "null"]
            return {**schema, "type": kinds[0] if len(kinds) == 1 else None}
        else:
            return schema
    return {}


def squeeze(name: str) -> str:
    """A name without case, accents or separators."""
    return re.sub(r"[\W_]", "", fold(name))


def closest(name: str, choices: list[str], at_least: int = 85) -> str | None:
    """The choice that the name is a misspelling of, if there is one."""
    if name in choices:
        return name
    match = process.extractOne(
        name, choices, scorer=fuzz.ratio, processor=squeeze, score_cutoff=at_least
    )
    return match[0] if match else None


def coerce(value: Any, schema: Any, root: Schema, language: Language) -> Any:
    """The value in the schema's type, where that loses nothing. Otherwise the value unchanged."""
    schema = resolve(schema, root)
    kind = schema.get("type")
    if value is None:
        return None
    if kind == "array":
        items = value if isinstance(value, list) else [value]
        return [coerce(item, schema.get("items"), root, language) for item in items]
    if isinstance(value, dict):
        inner = schema.get("properties", {})
        return {key: coerce(item, inner.get(key), root, language) for key, item in value.items()}
    if isinstance(value, list):
        is_wrapped = len(value) == 1 and kind is not None
        return coerce(value[0], schema, root, language) if is_wrapped else value
    if kind in ("number", "integer") and not isinstance(value, bool):
        number = parse_argument(value, language) if isinstance(value, str) else value
        if number is None:
            return value
        return int(number) if kind == "integer" and number % 1 == 0 else number
    if kind == "boolean" and isinstance(value, str):
        return _BOOLEANS.get(fold(value), value)
    if kind == "string":
        value = str(value)
    if isinstance(value, str) and "enum" in schema:
        choices = [choice for choice in schema["enum"] if isinstance(choice, str)]
        return closest(value, choices, at_least=90) or value
    return value


def validate(name: str, arguments: Arguments, schema: Schema) -> None:
    try:
        # An empty registry keeps a remote `$ref` from being fetched.
        validator = Draft202012Validator(schema, registry=Registry())
        error = best_match(validator.iter_errors(arguments))
    except (UnknownType, Unresolvable, re.error):
        # Other people's schemas can be faulty. The tool is then the judge of its arguments.
        return
    if error is None:
        return
    where = ".".join(map(str, error.absolute_path))
    if error.validator == "required" and not where:
        missing = ", ".join(key for key in schema["required"] if key not in arguments)
        raise UserError(
            f"{name} needs a value for {missing}.", f"{name} precisa de um valor para {missing}."
        )
    if error.validator == "type" and (words := _TYPES_IN_WORDS.get(str(error.validator_value))):
        raise UserError(
            f"In {name}, {where} must be {words[0]}, not {error.instance!r}.",
            f"Em {name}, {where} deve ser {words[1]}, e não {error.instance!r}.",
        )
    raise UserError(
        f"In {name}, {where or 'an argument'} is not valid: {error.message[:300]}.",
        f"Em {name}, {where or 'um argumento'} não é válido: {error.message[:300]}.",
    )
