"""Names that a model can write, from names that people give."""

import keyword
import re
from collections.abc import Iterable

from callbacks.engine.text import UserError, fold
from callbacks.engine.tool import Schema

MAX_LENGTH = 40


def plain_name(title: str) -> str:
    """The title "Lista de Preços" becomes lista_de_precos."""
    name = "_".join(re.findall(r"[a-z0-9]+", fold(title)))[:MAX_LENGTH]
    if not name:
        raise UserError(
            f"“{title}” cannot be used as a name. Use one with letters from A to Z.",
            f"“{title}” não serve como nome. Use um com letras de A a Z.",
        )
    return name


def tool_name(title: str) -> str:
    name = plain_name(title)
    return f"get_{name}" if name[0].isdigit() or keyword.iskeyword(name) else name


def required(names: Iterable[str], kind: str) -> Schema:
    """The schema of parameters that are all required and of one JSON type."""
    properties = {name: {"type": kind} for name in names}
    return {"type": "object", "properties": properties, "required": list(properties)}
