"""An Excel workbook's cells as Excel shows them."""

import re
import zipfile
from collections.abc import Iterator
from datetime import date, datetime, time
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from callbacks.tools.numbers import CURRENCY_SIGN
from callbacks.tools.sheets.cells import Amount, Cell
from callbacks.tools.sheets.limits import (
    MAX_CELLS,
    MAX_UNPACKED_MEGABYTES,
    filled_rows,
    too_large,
    unreadable,
)

_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}
_CURRENCY = re.compile(CURRENCY_SIGN)
_CODE_FORMAT = r"00[0./()\- ]*0|00"
_MOST_COVER_LINES = 5


def read_workbook(path: Path, tab: str) -> tuple[list[list[Cell]], tuple[str, ...], str]:
    """The rows of this tab, or of the first with data; the visible tabs; and the one read."""
    short_list = None
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 10**6:
                raise too_large(path)
            with CalamineWorkbook.from_path(path) as workbook:
                sheets = workbook.sheets_metadata
                tabs = tuple(s.name for s in sheets if s.visible == SheetVisibleEnum.Visible)
                for name in [tab] if tab else tabs:
                    if len(rows := _read_tab(workbook, archive, name, path)) < 2:
                        continue
                    if not _may_be_a_cover(rows):
                        return rows, tabs, name
                    short_list = short_list or (rows, tabs, name)
    except (CalamineError, zipfile.BadZipFile, ElementTree.ParseError, LookupError) as error:
        raise unreadable(path) from error
    return short_list or ([], tabs, tab)


def _may_be_a_cover(rows: list[list[Cell]]) -> bool:
    """A title and a few notes, which count as data only if no other tab has any."""
    return len(rows) <= _MOST_COVER_LINES and all(sum(map(bool, row)) == 1 for row in rows)


def _read_tab(
    workbook: CalamineWorkbook, archive: zipfile.ZipFile, name: str, path: Path
) -> list[list[Cell]]:
    xml = archive.read(_part_of(archive, name))
    # Calamine lays out the whole rectangle, so one stray far-off cell could exhaust memory.
    if _area(xml) > 4 * MAX_CELLS:
        raise too_large(path)
    sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
    values: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for row, column, pattern in _formatted_cells(archive, xml):
        if row < len(values) and type(values[row][column]) in (int, float):
            values[row][column] = _as_shown(values[row][column], pattern)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or []:
        for below in values[top + 1 : bottom + 1]:
            below[left : left + 1] = values[top][left : left + 1]
    return filled_rows((list(map(_cell, row)) for row in values), path)


def _part_of(archive: zipfile.ZipFile, tab: str) -> str:
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {link.attrib["Id"]: link.attrib["Target"] for link in links}
    parts = {
        sheet.attrib["name"]: targets[value]
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, value in sheet.attrib.items()
        if key.endswith("}id")
    }
    return "xl/" + parts[tab].removeprefix("/xl/")


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _area(xml: bytes) -> int:
    columns = set(re.findall(rb'<c r="([A-Z]{1,3})[^>]*+(?<!/)>', xml))
    last = re.compile(rb'<c r="[A-Z]+(\d+)').match(xml, xml.rfind(b"<c ", 0, xml.rfind(b"</c>")))
    return max(map(_column_number, columns), default=0) * (int(last[1]) if last else 0)


def _formatted_cells(archive: zipfile.ZipFile, xml: bytes) -> Iterator[tuple[int, int, str]]:
    """Cells whose format carries meaning, which calamine drops: 00123, 15% or R$ 10."""
    if "xl/styles.xml" not in archive.namelist():
        return
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = _BUILT_IN_FORMATS | {
        entry.attrib["numFmtId"]: re.sub(
            r'[\\"]|\[\$(?=-)[^]]*]|\[\$', "", entry.attrib["formatCode"]
        )
        for entry in styles.iterfind("{*}numFmts/*")
    }
    patterns = {
        b"%d" % number: pattern
        for number, style in enumerate(styles.iterfind("{*}cellXfs/*"))
        if (pattern := formats.get(style.get("numFmtId", ""), ""))
        and re.search(rf"%|{CURRENCY_SIGN}|^(?:{_CODE_FORMAT})$", pattern)
    }
    if patterns:
        cell = rb'<c r="([A-Z]+)(\d+)"[^>]*? s="(%s)"[^>]*+(?<!/)><[vf]' % b"|".join(patterns)
        column_number = cache(_column_number)
        for letters, row, style_id in re.findall(cell, xml):
            yield int(row) - 1, column_number(letters) - 1, patterns[style_id]


def _as_shown(number: float, pattern: str) -> Cell | float:
    if "%" in pattern:
        return f"{number * 100:.12g}%"
    if sign := _CURRENCY.search(pattern):
        # Excel shows money rounded, and that is the price people know.
        places = pattern.partition(";")[0].partition(".")[2].count("0") or 2
        return Amount(Decimal(f"{number:.{places}f}"), sign[0], True)
    digits = f"{number:.15g}".zfill(pattern.count("0"))
    if re.fullmatch(r"0+\.0+", pattern) or not digits.isdecimal():
        return number
    if len(digits) > pattern.count("0"):
        return digits
    return pattern.replace("0", "{}").format(*digits)


def _cell(value: object) -> Cell:
    if isinstance(value, str):
        return " ".join(value.split())
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else Amount(Decimal(f"{value:.15g}"))
    if isinstance(value, datetime):
        return value.date() if value.time() == time() else f"{value:%Y-%m-%d %H:%M}"
    if isinstance(value, time):
        return value.isoformat("seconds" if value.second else "minutes")
    return value if isinstance(value, date | Amount) else str(value)
