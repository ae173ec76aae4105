"""Turns any failure into words for people, who are never shown a stack trace."""

import traceback
from contextlib import suppress

from callbacks.engine.text import Text, UserError
from callbacks.paths import data_folder


def explain(error: Exception) -> Text:
    if isinstance(error, UserError):
        return error.text
    if isinstance(error, OSError) and error.strerror:
        cause = f"{error.strerror}: {error.filename}" if error.filename else error.strerror
        return Text(
            f"The system refused ({cause}). Check the path, its permissions and the disk's room.",
            f"O sistema recusou ({cause}). Confira o caminho, as permissões e o espaço em disco.",
        )
    en, pt = "", ""
    with suppress(OSError):
        log = data_folder() / "last-error.txt"
        log.write_text("".join(traceback.format_exception(error)), encoding="utf-8")
        en, pt = f" with the file {log}", f" com o arquivo {log}"
    kind = type(error).__name__
    return Text(
        f"Something unexpected went wrong ({kind}). Try again; if it repeats, report it{en}.",
        f"Algo inesperado deu errado ({kind}). Tente de novo; se o erro voltar, relate-o{pt}.",
    )
