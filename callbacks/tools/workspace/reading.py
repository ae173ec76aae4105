"""Lists, reads and searches files."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path, PurePath

from rapidfuzz import fuzz, process

from callbacks.engine.text import Text, UserError, fold
from callbacks.engine.tool import Context
from callbacks.tools.workspace.folder import Folder

MOST_LISTED = 200
MOST_MATCHES = 50
SEARCH_SECONDS = 15
_MOST_CONSIDERED = 20_000
_AROUND_MATCH = 150
_ACCENTED = {"a": "áàâãä", "c": "ç", "e": "éèêë", "i": "íìîï", "n": "ñ", "o": "óòôõö", "u": "úùûü"}


def listing(folder: Folder, written: str, context: Context) -> str:
    start = folder.locate("." if written == "/" else written)
    if not start.is_dir():
        raise UserError(
            f"There is no folder called {written}. Ask for the list of all files.",
            f"Não há uma pasta chamada {written}. Peça a lista de todos os arquivos.",
        )
    names = [folder.name(path) for path in islice(folder.files(start), MOST_LISTED + 1)]
    if not names:
        return Text("The folder has no files.", "A pasta não tem arquivos.").of(context.language)
    shown = ", ".join(names[:MOST_LISTED])
    if len(names) > MOST_LISTED:
        return Text(
            f"[Cut: only the first {MOST_LISTED} files. Ask for one folder.] {shown}",
            f"[Cortado: só os primeiros {MOST_LISTED} arquivos. Peça uma pasta.] {shown}",
        ).of(context.language)
    if len(names) == 1:
        return Text(f"The only file is {shown}.", f"O único arquivo é {shown}.").of(
            context.language
        )
    return Text(
        f"There are {len(names)} files in the folder: {shown}.",
        f"Há {len(names)} arquivos na pasta: {shown}.",
    ).of(context.language)


def find(folder: Folder, written: str) -> Path:
    """People leave out a file's folder, ending, case and accents. One file must fit."""
    path = folder.locate(written)
    if path.exists():
        return path
    files = {
        folder.name(file): file for file in islice(folder.files(folder.root), _MOST_CONSIDERED)
    }
    wanted = "/" + fold(folder.name(path))
    fitting = [
        name
        for name in files
        if any(
            f"/{fold(n)}".endswith(wanted) for n in (name, name.removesuffix(PurePath(name).suffix))
        )
    ]
    if len(fitting) == 1:
        return files[fitting[0]]
    near = process.extract(written, list(files), scorer=fuzz.WRatio, processor=fold, limit=3)
    names = ", ".join(fitting[:10] or [name for name, *_ in near]) or "–"
    raise UserError(
        f"There is no file at {written}. The closest are: {names}.",
        f"Não há um arquivo em {written}. Os mais parecidos são: {names}.",
    )


def search(folder: Folder, query: str, context: Context) -> str:
    if not query.strip():
        raise UserError("Say what to search for.", "Diga o que procurar.")
    # Plain text whatever its case and accents, with "load user" also finding load_user.
    spelled = (
        "".join(f"[{c}{_ACCENTED[c]}]" if c in _ACCENTED else re.escape(c) for c in fold(word))
        for word in query.split()
    )
    pattern = re.compile("[ \t_-]{0,8}".join(spelled), re.IGNORECASE)
    deadline = time.monotonic() + SEARCH_SECONDS
    lines: list[str] = []
    for path in folder.files(folder.root):
        with suppress(UserError, OSError):
            matches = islice(_matches(pattern, folder.read(path)), MOST_MATCHES + 1)
            lines += [f"{folder.name(path)}:{number}: {line}" for number, line in matches]
        if len(lines) > MOST_MATCHES or time.monotonic() > deadline or context.cancelled.is_set():
            note = Text(
                "[Cut: the search ended early, so there may be more.]",
                "[Cortado: a busca parou antes do fim, então pode haver mais.]",
            )
            return "\n".join([note.of(context.language), *lines[:MOST_MATCHES]])
    nothing = Text(f"No file contains “{query}”.", f"Nenhum arquivo contém “{query}”.")
    return "\n".join(lines) or nothing.of(context.language)


def _matches(pattern: re.Pattern[str], text: str) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(text.split("\n") if pattern.search(text) else (), 1):
        if found := pattern.search(line):
            start = max(0, found.start() - _AROUND_MATCH)
            yield number, line[start : found.end() + _AROUND_MATCH].strip()
