"""Shows a write as a diff, and then makes exactly that change."""

import difflib
import shutil
import tempfile
from pathlib import Path

from callbacks.engine.text import Language, Text, UserError
from callbacks.tools.workspace.folder import Folder


class Writer:
    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._shown: dict[tuple[str, str], int] = {}

    def diff(self, written: str, content: str) -> str:
        path, old = self._current(written)
        self._shown[written, content] = hash((path, old))
        name = self._folder.name(path)
        lines = difflib.unified_diff(
            (old or "").splitlines(),
            content.splitlines(),
            "/dev/null" if old is None else name,
            name,
            lineterm="",
        )
        return "\n".join(lines)

    def write(self, written: str, content: str, language: Language) -> str:
        path, old = self._current(written)
        name = self._folder.name(path)
        if self._shown.pop((written, content), None) not in (None, hash((path, old))):
            raise UserError(
                f"{name} changed while the approval was waiting, so nothing was saved. Ask again.",
                f"{name} mudou enquanto a aprovação esperava, então nada foi salvo. Peça de novo.",
            )
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, path.name)
            newline = "\r\n" if "\r\n" in (old or "") else "\n"
            draft.write_text(content.replace("\r\n", "\n"), encoding="utf-8", newline=newline)
            if old is not None:
                shutil.copymode(path, draft)
            draft.replace(path)
        return Text(f"The file {name} was saved.", f"O arquivo {name} foi salvo.").of(language)

    def _current(self, written: str) -> tuple[Path, str | None]:
        path = self._folder.locate(written)
        return path, self._folder.read(path, to_replace=True) if path.exists() else None
