"""`@tool`: a typed function with a docstring becomes a `Tool`."""

import asyncio
import inspect
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import partial
from typing import Any, TypedDict, Unpack, get_type_hints, overload

import docstring_parser
from pydantic import BaseModel, ConfigDict, Field, PydanticUserError, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import to_jsonable_python

from callbacks.engine.text import Language, Text, UserError
from callbacks.engine.tool import (
    FROM_USER,
    Arguments,
    Context,
    Example,
    Heard,
    Result,
    Schema,
    Tool,
)
from callbacks.tools.numbers import nestable

FromUser = Field(json_schema_extra={FROM_USER: True})
"""`Annotated[str, FromUser]` marks a value that the model may not make up."""

Function = Callable[..., Any]


@dataclass(frozen=True)
class FunctionTool(Tool):
    """A tool that can still be called as the function it was made from."""

    function: Function = field(kw_only=True)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.function(*args, **kwargs)


class ToolOptions(TypedDict, total=False):
    examples: Iterable[str] | Mapping[str, Mapping[str, Any]]
    aliases: Iterable[str]
    seconds: float
    needs_approval: bool
    reads_private: bool
    sends_out: bool
    reread: Callable[[Arguments, Heard], Arguments]
    remark_on: Callable[[float], Text]


@overload
def tool(function: Function, /, **options: Unpack[ToolOptions]) -> FunctionTool: ...
@overload
def tool(**options: Unpack[ToolOptions]) -> Callable[[Function], FunctionTool]: ...
def tool(
    function: Function | None = None, /, **options: Unpack[ToolOptions]
) -> FunctionTool | Callable[[Function], FunctionTool]:
    """Make a tool of a function. The model reads its name, docstring and parameters."""
    if function is None:
        return partial(tool, **options)
    name = function.__name__
    docstring = docstring_parser.parse(inspect.getdoc(function) or "")
    if not docstring.description:
        raise UserError(
            f"{name} has no docstring. Add one that tells the model what the tool does.",
            f"{name} não tem docstring. Escreva uma que diga ao modelo o que a ferramenta faz.",
        )
    signature = _Signature(function, {p.arg_name: p.description for p in docstring.params})

    def run(arguments: Arguments, context: Context) -> Result:
        returned = signature.call(arguments, context)
        if inspect.iscoroutine(returned):
            returned = asyncio.run(returned)
        return _as_result(returned, context.language)

    settings: dict[str, Any] = {
        **options,
        "aliases": _several(options.get("aliases", ())),
        "examples": _examples(options.get("examples", ()), signature),
    }
    description = " ".join(docstring.description.split())
    return FunctionTool(name, description, signature.schema, run, function=function, **settings)


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


class _Signature:
    """A function's parameters, as a schema for the model and as Python values for the call."""

    def __init__(self, function: Function, descriptions: Mapping[str, str | None]) -> None:
        self._function = function
        self._hints = get_type_hints(function, include_extras=True)
        self._parameters = [
            parameter
            for parameter in inspect.signature(function).parameters.values()
            if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD)
        ]
        # Aliases let a parameter have a name that pydantic keeps for itself, such as `json`.
        fields: dict[str, Any] = {
            f"field_{parameter.name}": (
                self._hints.get(parameter.name, Any),
                Field(
                    ... if parameter.default is parameter.empty else parameter.default,
                    alias=parameter.name,
                ),
            )
            for parameter in self._parameters
            if not self._is_context(parameter)
        }
        try:
            self._model: type[BaseModel] = create_model(
                function.__name__, __config__=ConfigDict(coerce_numbers_to_str=True), **fields
            )
            self.schema: Schema = self._model.model_json_schema(schema_generator=_Untitled)
        except PydanticUserError as error:
            raise UserError(
                f"{function.__name__} has a parameter of a type that a model cannot write. "
                "Use text, numbers, dates, enums, lists or pydantic models.",
                f"{function.__name__} tem um parâmetro de um tipo que o modelo não sabe escrever. "
                "Use texto, números, datas, enums, listas ou modelos do pydantic.",
            ) from error
        del self.schema["title"]
        for name, schema in self.schema["properties"].items():
            if description := descriptions.get(name):
                schema.setdefault("description", " ".join(description.split()))

    def _is_context(self, parameter: inspect.Parameter) -> bool:
        return self._hints.get(parameter.name) in (Context, Context | None)

    def convert(self, arguments: Mapping[str, Any]) -> BaseModel:
        try:
            return self._model.model_validate(arguments)
        except ValidationError as error:
            problem = error.errors()[0]
            where = f"{self._function.__name__}({'.'.join(map(str, problem['loc']))})"
            raise UserError(
                f"{where} cannot take {problem['input']!r}: {problem['msg']}.",
                f"{where} não aceita {problem['input']!r}: {problem['msg']}.",
            ) from error

    def call(self, arguments: Arguments, context: Context) -> Any:
        converted = self.convert(arguments)
        values = {
            p.name: context if self._is_context(p) else getattr(converted, f"field_{p.name}")
            for p in self._parameters
        }
        positional = [values.pop(p.name) for p in self._parameters if p.kind is p.POSITIONAL_ONLY]
        return self._function(*positional, **values)


def _several(texts: Iterable[str]) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(texts)


def _examples(
    examples: Iterable[str] | Mapping[str, Mapping[str, Any]], signature: _Signature
) -> tuple[Example, ...]:
    if not isinstance(examples, Mapping):
        return tuple(Example(question) for question in _several(examples))
    for arguments in examples.values():
        signature.convert(arguments)  # A wrong example would teach the model a wrong call.
    return tuple(Example(question, to_jsonable_python(call)) for question, call in examples.items())


def _as_result(returned: object, language: Language) -> Result:
    if isinstance(returned, Result):
        return returned
    if returned is None:
        return Result(
            Text("The tool returned nothing.", "A ferramenta não devolveu nada.").of(language)
        )
    if isinstance(returned, int | float | Decimal) and not isinstance(returned, bool):
        number = returned if isinstance(returned, int) else float(f"{returned:.15g}")
        return Result(str(number), nestable(number))
    plain = to_jsonable_python(returned, fallback=str)
    return Result(plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False))
