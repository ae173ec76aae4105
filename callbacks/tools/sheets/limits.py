"""How large a spreadsheet may be, and the refusals that its readers share."""

from collections.abc import Iterable
from pathlib import Path

from callbacks.engine.text import UserError
from callbacks.tools.sheets.cells import Cell

MAX_MEGABYTES = 50
MAX_UNPACKED_MEGABYTES = 400
MAX_ROWS = 250_000
MAX_CELLS = 5_000_000


def filled_rows(rows: Iterable[list[Cell]], path: Path) -> list[list[Cell]]:
    kept, cells = [], 0
    for row in filter(any, rows):
        kept.append(row)
        cells += len(row)
        if len(kept) > MAX_ROWS + 1 or cells > MAX_CELLS:
            raise too_large(path)
    return kept


def too_large(path: Path) -> UserError:
    return UserError(
        f"{path.name} is too large. The limits are {MAX_MEGABYTES} MB, {MAX_ROWS // 1000} thousand "
        f"rows and {MAX_CELLS // 10**6} million cells. Keep only what you will ask about.",
        f"{path.name} é grande demais. Os limites são {MAX_MEGABYTES} MB, {MAX_ROWS // 1000} mil "
        f"linhas e {MAX_CELLS // 10**6} milhões de células. Deixe só o que será consultado.",
    )


def unreadable(path: Path) -> UserError:
    return UserError(
        f"{path.name} cannot be read as a spreadsheet. Save it as CSV or XLSX, with no password.",
        f"Não foi possível ler {path.name} como planilha. Salve-a como CSV ou XLSX, sem senha.",
    )
