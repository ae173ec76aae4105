"""Spreadsheets that were dropped on the page and are not a tool yet."""

import base64
import secrets
from pathlib import Path
from tempfile import TemporaryDirectory

from callbacks.tools.sheets.reader import Sheet, read_sheet

_MOST_KEPT = 4


class Uploads:
    """Each has a private folder until it is discarded, crowded out or the app closes."""

    def __init__(self) -> None:
        self._folders: dict[str, TemporaryDirectory[str]] = {}
        self._last_read: dict[tuple[Path, str], Sheet] = {}

    def keep(self, file_name: str, content: str) -> str:
        """Takes the content in base64, and returns the file's key."""
        for old in list(self._folders)[: 1 - _MOST_KEPT]:
            self.discard(old)
        folder, key = TemporaryDirectory(prefix="callback-chat-"), secrets.token_hex(8)
        Path(folder.name, Path(file_name).name).write_bytes(base64.b64decode(content))
        self._folders[key] = folder
        return key

    def file(self, key: str) -> Path | None:
        folder = self._folders.get(key)
        return next(Path(folder.name).iterdir(), None) if folder else None

    def read(self, file: Path, tab: str) -> Sheet:
        """One reading serves a form's previews and its saving, as our copies never change."""
        if not (sheet := self._last_read.get((file, tab))):
            sheet = read_sheet(file, tab)
            self._last_read = {(file, tab): sheet, (file, sheet.tab): sheet}
        return sheet

    def discard(self, key: str) -> None:
        self._last_read = {}
        if folder := self._folders.pop(key, None):
            folder.cleanup()
