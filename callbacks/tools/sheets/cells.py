"""What a column's texts stand for: amounts and dates, however the file spells them."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from babel.dates import format_date, get_month_names

from callbacks.engine.numbers import Mark, read_number
from callbacks.engine.text import Language, fold
from callbacks.tools.numbers import CURRENCY_SIGN

PRICE_HEADER = r"prices?|precos?|valor(?:es)?|costs?|custos?|salary|salarios?"
_CODE_HEADER = r"code|codigo|cod|id|sku|ref|version|versao|cpf|cnpj|cep|zip|phone|telefone"
_DIGIT = re.compile(r"\d")
_MARKS: tuple[Mark, ...] = (".", ",")
_AMOUNT = re.compile(rf"(-?)(?:({CURRENCY_SIGN}) ?)?([-+]?[\d.,][\d., ]*?)(?: ?({CURRENCY_SIGN}))?")
_DATE = re.compile(r"(\d{4}|\d\d?)([-/.])(\d\d?)\2(\d{4}|\d\d?)(?:[ T]00:00(?::00)?)?")
_NAMED_DATE = re.compile(
    r"(?:(?P<day>\d\d?)(?: de |[-/ ]))?(?P<month>[A-Za-z]{3})[a-zç]{0,6}\.?"
    r"(?: (?P<later_day>\d\d?),)?(?: de |[-/ ])(?P<year>\d{4})"
)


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


def read_column(header: str, cells: Sequence[Cell], usual_mark: Mark | None) -> Sequence[Cell]:
    """A column is read in one spelling. What could be read in two ways stays as written."""
    if names_a(header, _CODE_HEADER):
        return cells
    sign = match[0] if (match := re.search(CURRENCY_SIGN, header)) else ""
    is_money = bool(sign) or names_a(header, PRICE_HEADER)
    distinct = set(cells)
    texts = [c for c in distinct if isinstance(c, str) and _may_be_read(c, is_money)]
    amounts = _amounts(texts, sign, is_money, usual_mark)
    dates = _dates(text for text in texts if text not in amounts)
    read: dict[Cell, Cell] = dict([*amounts.items(), *dates.items()])
    if is_money:
        bare = (cell for cell in distinct if isinstance(cell, Amount) and not cell.sign)
        read |= {cell: Amount(cell.number, sign, True) for cell in bare}
    return [read.get(cell, cell) for cell in cells] if read else cells


def _may_be_read(text: str, is_money: bool) -> bool:
    """Plain digits need no reading, and so keep their leading zeros."""
    return is_money if text.isdecimal() else bool(_DIGIT.search(text))


def _amounts(
    texts: list[str], sign: str, is_money: bool, usual_mark: Mark | None
) -> dict[str, Amount]:
    matches = [match for match in map(_AMOUNT.fullmatch, texts) if match]
    is_money = is_money or any(match[2] or match[4] for match in matches)
    if not is_money:
        # Leading zeros, a plus or spaces make a code or a phone number.
        matches = [m for m in matches if not re.fullmatch(r"0\d.*|\+\d{2}.*|[\d ]+", m[3])]
    digits = {match[3] for match in matches}
    point, comma = (
        {text: number for text in digits if (number := read_number(text, mark)) is not None}
        for mark in _MARKS
    )
    only_point, only_comma = bool(point.keys() - comma), bool(comma.keys() - point)
    if only_point != only_comma:
        numbers = point if only_point else comma
    elif is_money and not only_point and (mark := _likely_mark(matches, sign) or usual_mark):
        numbers = point if mark == "." else comma
    else:
        numbers = {text: n for text, n in (point | comma).items() if point.get(text, n) == n}
    return {
        m[0]: Amount(-numbers[m[3]] if m[1] else numbers[m[3]], m[2] or m[4] or sign, is_money)
        for m in matches
        if m[3] in numbers
    }


def _likely_mark(matches: list[re.Match[str]], sign: str) -> Mark | None:
    """R$ 1.299 and $1,299 group their thousands. R$ 5,899 could also be a price of fuel."""
    signs = {match[2] or match[4] or sign for match in matches}
    marks = set("".join(match[3] for match in matches))
    if signs == {"R$"} and "," not in marks:
        return ","
    return "." if signs <= {"$", "US$", "£"} and "." not in marks else None


def _dates(texts: Iterable[str]) -> dict[str, date]:
    months = {
        fold(name)[:3]: number
        for language in ("en", "pt")
        for number, name in get_month_names(locale=language).items()
    }
    parts, certain = {}, {}
    for text in texts:
        if match := _DATE.fullmatch(text):
            first, second, last = int(match[1]), int(match[3]), int(match[4])
            if first > 999:
                certain[text] = (first, second, last)
            elif last > 999:
                parts[text] = (last, first, second)
        elif (match := _NAMED_DATE.fullmatch(text)) and (match["day"] or match["later_day"]):
            month = months.get(fold(match["month"]), 0)
            certain[text] = (int(match["year"]), month, int(match["day"] or match["later_day"]))
    day_first = any(first > 12 for _, first, _ in parts.values())
    month_first = any(second > 12 for _, _, second in parts.values())
    if day_first != month_first:
        certain |= {t: (y, b, a) if day_first else (y, a, b) for t, (y, a, b) in parts.items()}
    dates = {}
    for text, year_month_day in certain.items():
        with suppress(ValueError):
            dates[text] = date(*year_month_day)
    return dates
