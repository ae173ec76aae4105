"""Matches a call as written to a tool and its parameters."""

from collections.abc import Sequence
from typing import Any

from callbacks.engine import schema
from callbacks.engine.drafts import Argument
from callbacks.engine.text import Language, UserError
from callbacks.engine.tool import Arguments, Tool


class Toolbox:
    def __init__(self, tools: Sequence[Tool]) -> None:
        self.tools = tools
        self.by_name = {alias: tool for tool in tools for alias in tool.aliases}
        self.by_name |= {tool.name: tool for tool in tools}

    def find(self, name: str) -> Tool | None:
        """The tool of that name, or the one that it clearly misspells or shortens."""
        if name in self.by_name:
            return self.by_name[name]
        last_word = name.rpartition(".")[2]
        namesakes = [tool for tool in self.tools if tool.name.rpartition(".")[2] == last_word]
        if len(namesakes) == 1:
            return namesakes[0]
        return self.by_name.get(schema.closest(name, list(self.by_name), at_least=88) or "")

    def has(self, name: str) -> bool:
        return self.find(name) is not None


def bind(tool: Tool, given: Sequence[Argument], language: Language) -> Arguments:
    """The arguments by parameter name, in the parameters' types. Not yet validated."""
    properties: dict[str, Any] = tool.parameters.get("properties", {})
    by_name: dict[str, Argument] = {}
    positional = [argument for argument in given if argument.keyword is None]
    strays = []
    for argument in given:
        if argument.keyword is None:
            continue
        name = schema.closest(argument.keyword, list(properties), at_least=80)
        if name and (name == argument.keyword or name not in by_name):
            by_name[name] = argument
        elif tool.parameters.get("additionalProperties"):
            by_name[argument.keyword] = argument
        else:
            strays.append(argument)

    free = [name for name in properties if name not in by_name]
    if len(positional) > len(free) == 1:
        positional = _as_one(positional, schema.resolve(properties[free[0]], tool.parameters))
    if len(positional) > len(free):
        raise _wrong_parameters(tool)
    by_name |= zip(free, positional, strict=False)

    missing = [name for name in tool.parameters.get("required", ()) if name not in by_name]
    if len(strays) == len(missing) == 1:
        by_name[missing[0]] = strays[0]
    elif strays:
        raise _wrong_parameters(tool)

    values = {
        name: schema.coerce(
            _as_written(argument, schema.resolve(properties.get(name), tool.parameters)),
            properties.get(name),
            tool.parameters,
            language,
        )
        for name, argument in by_name.items()
    }
    return {name: value for name, value in values.items() if value is not None}


def _as_one(several: list[Argument], parameter: dict[str, Any]) -> list[Argument]:
    """Undo a split at commas that belong to the value, as in `12,5 + 3` or a bare list."""
    source = ",".join(argument.source for argument in several)
    if parameter.get("type") == "array":
        return [Argument(None, source, [argument.value for argument in several])]
    is_bare = not any(argument.source.strip().startswith(("'", '"')) for argument in several)
    return [Argument(None, source, source.strip())] if is_bare else several


def _as_written(argument: Argument, parameter: dict[str, Any]) -> Any:
    """A bare 1.50 for a text parameter is "1.50", not "1.5"."""
    is_bare_number = isinstance(argument.value, int | float)
    return (
        argument.source.strip()
        if is_bare_number and parameter.get("type") == "string"
        else argument.value
    )


def _wrong_parameters(tool: Tool) -> UserError:
    names = ", ".join(tool.parameters.get("properties", {}))
    return UserError(
        f"Those arguments do not fit {tool.name}({names}).",
        f"Esses argumentos não servem para {tool.name}({names}).",
    )
