"""The bare cells of a CSV or Excel file."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date, datetime, time
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook

from callbacks.engine.text import UserError
from callbacks.tools.numbers import Mark
from callbacks.tools.sheets.cells import Amount, Cell

TEXT_SUFFIXES = (".csv", ".tsv")
SHEET_SUFFIXES = (*TEXT_SUFFIXES, ".xlsx")
MAX_MEGABYTES = 50
MAX_UNPACKED_MEGABYTES = 400
MAX_ROWS = 250_000
MAX_CELLS = 5_000_000


class Grid(NamedTuple):
    rows: list[list[Cell]]
    """Without the empty ones."""
    usual_mark: Mark | None = None
    """The decimal mark that the kind of file implies."""
    tabs: tuple[str, ...] = ()
    tab: str = ""


def read_grid(path: Path, tab: str = "") -> Grid:
    if path.suffix.lower() not in SHEET_SUFFIXES:
        raise _unreadable(path)
    try:
        if path.stat().st_size > MAX_MEGABYTES * 10**6:
            raise _too_large(path)
        return _read_csv(path) if path.suffix.lower() in TEXT_SUFFIXES else _read_excel(path, tab)
    except (CalamineError, zipfile.BadZipFile) as error:
        raise _unreadable(path) from error
    except OSError as error:
        raise UserError(
            f"{path.name} cannot be opened ({error.strerror}). Check the path, and close it in Excel.",
            f"Não foi possível abrir {path.name} ({error.strerror}). Confira o caminho e feche-o no Excel.",
        ) from error


def _read_csv(path: Path) -> Grid:
    decoded = charset_normalizer.from_bytes(
        path.read_bytes(), threshold=1, cp_isolation=["utf_8", "utf_16", "cp1252"]
    ).best()
    if decoded is None or "\0" in (text := str(decoded)):
        raise _unreadable(path)
    text = re.sub(r'\A"?sep=."?\s+', "", text)
    delimiter = max(";\t,|", key=lambda candidate: _regularity(text[:65536], candidate))
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = _kept(_csv_rows(reader, delimiter, path), path)
    return Grid(rows, "," if delimiter == ";" else None)


def _csv_rows(reader: "csv.Reader", delimiter: str, path: Path) -> Iterator[list[Cell]]:
    line = 1
    try:
        for row in reader:
            # A quote that never closes would swallow the rows below it.
            if reader.line_num - line > 1 and row[-1].endswith("\n") and delimiter in row[-1]:
                raise csv.Error
            yield [" ".join(cell.split()) for cell in row]
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{path.name}, line {line}: a quotation mark is not closed. Close or remove it.",
            f"{path.name}, linha {line}: há aspas sem fechar. Feche-as ou remova-as.",
        ) from error


def _regularity(sample: str, delimiter: str) -> int:
    """How many rows this delimiter cuts into the same number of cells."""
    rows = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter)
    widths = Counter(len(row) for row in islice(rows, 200) if len(row) > 1)
    return max(widths.values(), default=0)


def _read_excel(path: Path, tab: str) -> Grid:
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 10**6:
            raise _too_large(path)
    with CalamineWorkbook.from_path(path) as workbook:
        tabs = tuple(s.name for s in workbook.sheets_metadata if "Hidden" not in str(s.visible))
        for name in [tab] if tab else tabs:
            cells = workbook.get_sheet_by_name(name).iter_rows()
            rows = _kept(([_excel_cell(cell) for cell in row] for row in cells), path)
            if len(rows) > 1:
                return Grid(rows, None, tabs, name)
    return Grid([])


def _excel_cell(value: object) -> Cell:
    if isinstance(value, str):
        return " ".join(value.split())
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else Amount(Decimal(f"{value:.15g}"))
    if isinstance(value, datetime):
        return value.date() if value.time() == time() else f"{value:%Y-%m-%d %H:%M}"
    if isinstance(value, time):
        return value.isoformat("seconds" if value.second else "minutes")
    return value if isinstance(value, date) else str(value)


def _kept(rows: Iterable[list[Cell]], path: Path) -> list[list[Cell]]:
    kept, cells = [], 0
    for row in filter(any, rows):
        kept.append(row)
        cells += len(row)
        if len(kept) > MAX_ROWS + 1 or cells > MAX_CELLS:
            raise _too_large(path)
    return kept


def _too_large(path: Path) -> UserError:
    return UserError(
        f"{path.name} is too large. The limits are {MAX_MEGABYTES} MB, {MAX_ROWS // 1000} thousand "
        f"rows and {MAX_CELLS // 10**6} million cells. Keep only what you will ask about.",
        f"{path.name} é grande demais. Os limites são {MAX_MEGABYTES} MB, {MAX_ROWS // 1000} mil "
        f"linhas e {MAX_CELLS // 10**6} milhões de células. Deixe só o que será consultado.",
    )


def _unreadable(path: Path) -> UserError:
    return UserError(
        f"{path.name} cannot be read as a spreadsheet. Save it as CSV or XLSX, with no password.",
        f"Não foi possível ler {path.name} como planilha. Salve-a como CSV ou XLSX, sem senha.",
    )
