"""What a column's texts stand for: amounts and dates, however the file spells them."""

import re
from collections.abc import Iterable, Sequence
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from babel.dates import format_date

from callbacks.engine.text import Language, fold
from callbacks.tools.numbers import CURRENCY_SIGN, Mark, read_number

PRICE_HEADER = r"prices?|precos?|valor(?:es)?|costs?|custos?|salary|salarios?"
_CODE_HEADER = r"code|codigo|cod|id|sku|ref|version|versao|cpf|cnpj|cep|zip|phone|telefone"
_MARKS: tuple[Mark, ...] = (".", ",")
_AMOUNT = re.compile(rf"(-?)(?:({CURRENCY_SIGN}) ?)?([-+]?[\d.,][\d., ]*?)(?: ?({CURRENCY_SIGN}))?")
_DATE = re.compile(r"(\d{4}|\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)(?:[ T]00:00(?::00)?)?")


class Amount(NamedTuple):
    number: Decimal
    sign: str = ""
    is_money: bool = False


Cell = str | Amount | date


def show(cell: Cell, language: Language) -> str:
    if isinstance(cell, str):
        return cell
    if isinstance(cell, date):
        return format_date(cell, "long", language)
    number = cell.number
    if cell.is_money:
        places = -int(number.normalize().as_tuple().exponent)
        digits = f"{number:,.{max(places, 2) if places > 0 else 0}f}"
    else:
        digits = f"{number:f}"
    if language == "pt":
        digits = digits.translate(str.maketrans(".,", ",."))
    return f"{cell.sign} {digits}".strip()


def names_a(header: str, pattern: str) -> bool:
    return bool(re.search(rf"\b(?:{pattern})\b", fold(header).replace("_", " ")))


def read_column(header: str, cells: Sequence[Cell], usual_mark: Mark | None) -> list[Cell]:
    """A column is read in one spelling. What could be read in two ways stays as written."""
    texts = {cell for cell in cells if isinstance(cell, str) and cell}
    is_money = names_a(header, PRICE_HEADER)
    read: dict[str, Cell] = {}
    if not names_a(header, _CODE_HEADER):
        read |= _dates(texts) or _amounts(texts, is_money, usual_mark)
    if sign := re.search(CURRENCY_SIGN, header):
        read = {t: _signed(cell, sign[0]) for t, cell in read.items()}
    return [
        read.get(cell, cell)
        if isinstance(cell, str)
        else _signed(cell, sign[0] if sign else "")
        if is_money or sign
        else cell
        for cell in cells
    ]


def _signed(cell: Cell, sign: str) -> Cell:
    return Amount(cell.number, cell.sign or sign, True) if isinstance(cell, Amount) else cell


def _amounts(texts: set[str], is_money: bool, usual_mark: Mark | None) -> dict[str, Amount]:
    matches = [match for match in map(_AMOUNT.fullmatch, texts) if match]
    is_money = is_money or any(match[2] or match[4] for match in matches)
    if not is_money and any(re.match(r"0\d|\+", match[3]) for match in matches):
        return {}
    readings = {
        mark: {
            match[0]: Amount(-number if match[1] else number, match[2] or match[4] or "", is_money)
            for match in matches
            if (is_money or " " not in match[3] or mark in match[3])
            and (number := read_number(match[3], mark)) is not None
        }
        for mark in _MARKS
    }
    point, comma = readings["."], readings[","]
    proven = [mark for mark, other in ((".", comma), (",", point)) if readings[mark].keys() - other]  # type: ignore[index]
    if not proven and any(match[2] == "R$" for match in matches) and usual_mark is None:
        usual_mark = "," if any("." in text for text in point) else None
    if len(proven) == 1:
        return point if proven == ["."] else comma
    if not proven and usual_mark:
        return readings[usual_mark]
    return {
        text: amount
        for text, amount in (point | comma).items()
        if point.get(text, amount) == amount
    }


def _dates(texts: Iterable[str]) -> dict[str, date]:
    matches = [match for match in map(_DATE.fullmatch, texts) if match]
    parts = {match[0]: (int(match[1]), int(match[3]), int(match[4])) for match in matches}
    year_last = [part for part in parts.values() if part[2] > 999]
    day_first = any(first > 12 for first, _, _ in year_last)
    month_first = any(second > 12 for _, second, _ in year_last)
    dates = {}
    for text, (first, second, last) in parts.items():
        try:
            if first > 999:
                dates[text] = date(first, second, last)
            elif last > 999 and day_first != month_first:
                dates[text] = date(last, second, first) if day_first else date(last, first, second)
        except ValueError:
            continue
    return dates
