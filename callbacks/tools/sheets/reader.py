"""A spreadsheet as a table: its header found, its columns read."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from pathlib import Path

from callbacks.engine.text import UserError
from callbacks.tools.sheets.bulk import collector_paused
from callbacks.tools.sheets.cells import Cell, names_a, read_column, show
from callbacks.tools.sheets.grid import read_grid

MAX_COLUMNS = 200
_NAME_HEADER = r"name|nome|product|produto|item|title|titulo"
_ROWS_TO_JUDGE = 200


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: tuple[str, ...]
    rows: list[tuple[Cell, ...]]
    tabs: tuple[str, ...] = ()
    """A workbook's visible tabs, of which `tab` was read."""
    tab: str = ""

    def find_column(self, pattern: str) -> int | None:
        return next((i for i, name in enumerate(self.columns) if names_a(name, pattern)), None)

    @cached_property
    def key_column(self) -> int:
        """The column by which people would name a row: wordy, varied and early."""
        rows = self.rows[:_ROWS_TO_JUDGE]

        def merit(column: int) -> float:
            texts = {cell for row in rows if isinstance(cell := row[column], str) and cell}
            wordy = sum(
                len(text) <= 60 and "@" not in text and sum(map(str.isalpha, text)) > len(text) / 2
                for text in texts
            )
            named = names_a(self.columns[column], _NAME_HEADER)
            return wordy / len(rows) * (3 if named else 1) * 0.8**column

        return max(range(len(self.columns)), key=merit)


@collector_paused()
def read_sheet(path: Path, tab: str = "") -> Sheet:
    grid = read_grid(path, tab)
    start = _header_row(grid.rows[:_ROWS_TO_JUDGE])
    if len(grid.rows) < start + 2:
        raise UserError(
            f"{path.name} has no data. It needs a row of column names and rows below it.",
            f"{path.name} não tem dados. Ponha os nomes das colunas no alto e os dados abaixo.",
        )
    header = grid.rows[start]
    body = [row for row in grid.rows[start + 1 :] if row != header]
    if max(map(len, body), default=0) > MAX_COLUMNS:
        raise UserError(
            f"{path.name} has over {MAX_COLUMNS} columns. Keep only those you will ask about.",
            f"{path.name} tem mais de {MAX_COLUMNS} colunas. Deixe só as que serão consultadas.",
        )
    if long := next((row for row in body if any(row[len(header) :])), None):
        raise UserError(
            f"In {path.name}, the row of “{long[0]}” has more cells than the header. "
            "Put quotes around values that hold the separator, or save the file as XLSX.",
            f"Em {path.name}, a linha de “{long[0]}” tem mais células que o cabeçalho. "
            "Ponha entre aspas os valores que contêm o separador, ou salve como XLSX.",
        )
    names, columns = [], []
    for number, (title, *cells) in enumerate(zip_longest(header, *body, fillvalue=""), 1):
        if any(cells):
            names.append(show(title, "en") or f"#{number}")
            columns.append(read_column(names[-1], cells, grid.usual_mark))
    return Sheet(path.name, tuple(names), list(zip(*columns, strict=True)), grid.tabs, grid.tab)


def _header_row(rows: list[list[Cell]]) -> int:
    """The first row that names the columns in use. Titles and notes above it fill fewer."""
    filled = [{column for column, cell in enumerate(row) if cell} for row in rows]
    counts = Counter(column for columns in filled for column in columns)
    used = {column for column, count in counts.items() if count > 1 and count >= len(rows) * 0.3}
    for number, columns in enumerate(filled):
        # Row labels often have no name, and a wide table may leave another column unnamed.
        unnamed = used - columns - ({min(used)} if len(used) > 2 else set())
        if len(unnamed) <= len(used) // 5:
            return number
    return 0
