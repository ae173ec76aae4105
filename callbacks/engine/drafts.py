"""Reads the calls in a placeholder. Only literals are parsed: model text is never evaluated."""

import ast
import json
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from callbacks.engine.syntax import NAME, bracket_end, walk
from callbacks.engine.text import UserError

DEEPEST_NESTING = 4

_CALL = re.compile(rf"(?P<wrapped>\$\{{+ ?)?(?<![\w.])(?P<name>{NAME}) ?\(")
_KEYWORD = re.compile(rf"""(['"]?)(?P<name>{NAME})\1\s*=(?!=)\s*""")
_JSON_WORDS = {"true": True, "false": False, "null": None}

IsTool = Callable[[str], bool]


@dataclass(frozen=True)
class Argument:
    keyword: str | None
    source: str
    value: Any
    parts: "tuple[str | Draft, ...]" = ()
    """Text and calls in turn, where the value waits for other calls."""


@dataclass(frozen=True)
class Draft:
    """A call as the model wrote it."""

    name: str
    arguments: tuple[Argument, ...] = ()

    @property
    def inner(self) -> "list[Draft]":
        return [p for argument in self.arguments for p in argument.parts if isinstance(p, Draft)]


def parse(placeholder: str, is_tool: IsTool) -> list[Draft]:
    """The calls in the placeholder. None, if it turns out to be ordinary JSON."""
    body = placeholder.removeprefix("<tool_call>").removesuffix("</tool_call>").strip()
    if re.match(r"""[\[\s]*\{\s*["']""", body):
        return _from_json(body, is_tool, is_surely_a_call=placeholder.startswith("<"))
    if bare_name := re.fullmatch(rf"\$ ?\{{+ ?({NAME}) ?\}}+", body):
        return [Draft(bare_name[1])]
    drafts = [
        part for part in _split_calls(body, lambda _: True, is_tool, 0) if isinstance(part, Draft)
    ]
    if len(drafts) == 1 and (sum_ := _with_its_tail(body, drafts[0])):
        return parse(sum_, is_tool)
    if not drafts:
        raise UserError(
            f"{placeholder[:200]} names no function.", f"{placeholder[:200]} não indica uma função."
        )
    return drafts


def _with_its_tail(body: str, draft: Draft) -> str | None:
    """`${f(1 + 2) * 3}` as `${f((1 + 2) * 3)}`: the sum went on past the bracket."""
    tail = re.search(r"\)(\s*[-+*/^][-+*/^%\d.\s]+)\}+\Z", body)
    if not tail or len(draft.arguments) != 1:
        return None
    inside = draft.arguments[0].source.strip(" '\"")
    is_a_sum = draft.inner or not re.search(r"[^\W\d]", inside)
    return f"${{{draft.name}(({inside}){tail[1]})}}" if is_a_sum else None


def _unfinished() -> UserError:
    return UserError("The call was left unfinished.", "A chamada ficou incompleta.")


def _from_json(body: str, is_tool: IsTool, is_surely_a_call: bool) -> list[Draft]:
    data = _literal(body)
    drafts = []
    for entry in data if isinstance(data, list) else [data]:
        if isinstance(entry, dict) and isinstance(entry.get("function"), dict):
            entry = entry["function"]
        if not isinstance(entry, dict):
            if is_surely_a_call or re.search(r'"(tool|parameters|arguments)"', body):
                raise _unfinished()
            continue
        name = next((entry[k] for k in ("tool", "name", "function", "tool_name") if k in entry), "")
        given = next((entry[k] for k in ("parameters", "arguments", "args") if k in entry), None)
        if not (is_surely_a_call or given is not None or is_tool(str(name))):
            continue
        if isinstance(given, str) and given.lstrip().startswith("{"):
            given = _literal(given)
        if isinstance(given, dict):
            arguments = [Argument(str(key), str(value), value) for key, value in given.items()]
        else:
            values = given if isinstance(given, list) else [] if given is None else [given]
            arguments = [Argument(None, str(value), value) for value in values]
        drafts.append(Draft(str(name), tuple(arguments)))
    return drafts


def _split_calls(
    text: str, accepts: IsTool, is_tool: IsTool, depth: int, only_wrapped: bool = False
) -> Iterator[str | Draft]:
    position = searched = 0
    while match := _CALL.search(text, searched):
        searched = match.end()
        if not accepts(match["name"]) or (only_wrapped and not match["wrapped"]):
            continue
        if depth > DEEPEST_NESTING:
            raise UserError(
                f"Calls are nested more than {DEEPEST_NESTING} deep.",
                f"Há mais de {DEEPEST_NESTING} níveis de chamadas aninhadas.",
            )
        end = bracket_end(text, match.end() - 1)
        if end is None and not text.endswith("}"):
            raise _unfinished()
        inside = text[match.end() : end - 1] if end else text[match.end() :].rstrip("}")
        yield text[position : match.start()]
        yield Draft(
            match["name"], tuple(_argument(s, is_tool, depth) for s in _split_commas(inside))
        )
        position = searched = end or len(text)
        if match["wrapped"]:
            position = len(text) - len(text[position:].lstrip("}"))
    yield text[position:]


def _split_commas(inside: str) -> list[str]:
    text = f"({inside})"
    commas = [index for index, sign, still_open in walk(text) if sign == "," and still_open == "("]
    spans = zip([0, *commas], [*commas, len(text) - 1], strict=True)
    return [source for start, end in spans if (source := text[start + 1 : end]).strip()]


def _argument(source: str, is_tool: IsTool, depth: int) -> Argument:
    text = source.strip()
    keyword = _KEYWORD.match(text)
    text = text[keyword.end() :] if keyword else text
    value = _literal(text)
    is_quoted = len(text) > 1 and text[0] == text[-1] and text[0] in "'\""
    if value is text and is_quoted:
        value = text[1:-1]
    parts: tuple[str | Draft, ...] = ()
    if isinstance(value, str):
        parts = tuple(_split_calls(value, is_tool, is_tool, depth + 1, only_wrapped=is_quoted))
    return Argument(
        keyword["name"] if keyword else None,
        text if keyword else source,
        value,
        parts if len(parts) > 1 else (),
    )


def _literal(text: str) -> Any:
    """The JSON-like value that the text spells, or else the text itself."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = _JsonWords().visit(ast.parse(text, mode="eval"))
        return json.loads(json.dumps(ast.literal_eval(tree), allow_nan=False))
    except (SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        return text


class _JsonWords(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        return ast.Constant(_JSON_WORDS[node.id]) if node.id in _JSON_WORDS else node
