"""How options are declared to Typer."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from inspect import Signature, signature
from typing import Any

import typer

from callbacks.terminal.output import words


def option(flag: str, en: str, pt: str, metavar: str | None = None, **limits: Any) -> object:
    return typer.Option(flag, help=words(en, pt), metavar=metavar, show_default=False, **limits)


def flattened(command: Callable[..., None]) -> Callable[..., None]:
    """Typer has no groups of options, so each parameter that is a dataclass becomes its fields."""
    groups: dict[str, Any] = {}
    flat = []
    for parameter in signature(command).parameters.values():
        members = [parameter]
        if is_dataclass(parameter.annotation):
            groups[parameter.name] = parameter.annotation
            members = list(signature(groups[parameter.name]).parameters.values())
        flat += [member.replace(kind=member.KEYWORD_ONLY) for member in members]

    def run(**given: Any) -> None:
        grouped = {
            name: group(**{field.name: given.pop(field.name) for field in fields(group)})
            for name, group in groups.items()
        }
        command(**given, **grouped)

    vars(run)["__signature__"] = Signature(flat)
    return run
