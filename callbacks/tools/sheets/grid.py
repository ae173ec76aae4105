"""The bare cells of a CSV or Excel file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from callbacks.engine.numbers import Mark
from callbacks.engine.text import UserError
from callbacks.tools.decoding import text_of
from callbacks.tools.sheets.cells import Cell
from callbacks.tools.sheets.excel import read_workbook
from callbacks.tools.sheets.limits import MAX_MEGABYTES, filled_rows, too_large, unreadable

TEXT_SUFFIXES = (".csv", ".tsv")
SHEET_SUFFIXES = (*TEXT_SUFFIXES, ".xlsx")


class Grid(NamedTuple):
    rows: list[list[Cell]]
    """Without the empty ones."""
    usual_mark: Mark | None = None
    """The decimal mark that the kind of file implies."""
    tabs: tuple[str, ...] = ()
    tab: str = ""


def read_grid(path: Path, tab: str = "") -> Grid:
    if path.suffix.lower() not in SHEET_SUFFIXES:
        raise unreadable(path)
    try:
        if path.stat().st_size > MAX_MEGABYTES * 10**6:
            raise too_large(path)
        if path.suffix.lower() in TEXT_SUFFIXES:
            return _read_csv(path)
        rows, tabs, tab = read_workbook(path, tab)
        return Grid(rows, None, tabs, tab)
    except OSError as error:
        raise UserError(
            f"{path.name} cannot be opened ({error.strerror}). Close it in Excel and try again.",
            f"{path.name} não abre ({error.strerror}). Feche-o no Excel e tente de novo.",
        ) from error


def _read_csv(path: Path) -> Grid:
    if (text := text_of(path)) is None:
        raise unreadable(path)
    text = re.sub(r'\A"?sep=."?\s+', "", text)
    delimiter = max(";\t,|", key=lambda candidate: _regularity(text[:65536], candidate))
    rows = filled_rows(_csv_rows(text, delimiter, path), path)
    return Grid(rows, "," if delimiter == ";" else None)


def _csv_rows(text: str, delimiter: str, path: Path) -> Iterator[list[Cell]]:
    # A quote that never closes swallows the rows below it, and so the end mark too.
    lines = chain(io.StringIO(text, newline=""), ["\0"])
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if row == ["\0"]:
                return
            if row and row[-1].endswith("\0"):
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
