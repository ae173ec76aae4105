"""Names that a model can write, from names that people give."""

import keyword
import re

from callbacks.engine.text import UserError, fold

MAX_LENGTH = 40


def tool_name(title: str) -> str:
    """ "Lista de Preços" becomes lista_de_precos."""
    name = "_".join(re.findall(r"[a-z0-9]+", fold(title)))[:MAX_LENGTH]
    if not name:
        raise UserError(
            f"“{title}” cannot name a tool. Use a name with letters from A to Z.",
            f"“{title}” não serve como nome de ferramenta. Use um nome com letras de A a Z.",
        )
    return f"get_{name}" if name[0].isdigit() or keyword.iskeyword(name) else name
