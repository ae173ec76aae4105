"""Products and their prices, from the sample catalogue or the owner's own spreadsheet."""

import re
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from babel.lists import format_list
from babel.numbers import get_currency_symbol, is_currency

from callbacks.engine.text import Language, Text, UserError, fold
from callbacks.engine.tool import Arguments, Context, Heard, Result, Source, Tool
from callbacks.tools.decorator import tool
from callbacks.tools.numbers import nestable
from callbacks.tools.sheets.cells import PRICE_HEADER, Amount, Cell, show
from callbacks.tools.sheets.index import RowIndex, not_found, words_of
from callbacks.tools.sheets.reader import Sheet, read_sheet

SAMPLE_CATALOGUE = Path(__file__).with_name("catalogue.csv")
MAX_NAMES = 20
MAX_PRICES = 8

_SYNONYMS = [
    {"notebook", "laptop", "computer", "computador", "pc", "portatil", "portateis"},
    {"smartphone", "phone", "cellphone", "cell", "mobile", "celular", "telefone", "telemovel"},
    {"monitor", "screen", "display", "tela", "ecra"},
    {"tablet", "ereader"},
]
_SHOP_TALK = words_of(
    "all any every everything anything product products item items catalog catalogue store shop "
    "stock available sell sale buy new brand model models option options tudo todo todos todas "
    "produto produtos itens catalogo loja estoque disponivel disponiveis vende vendem venda "
    "comprar novo marca modelo modelos opcao opcoes"
)
_POINTER = re.compile(
    r"(?:it|that|this|one|item|product|price|ele|ela|isso|esse|essa|produto|preço|valor|quanto)",
    re.I,
)
_TOTAL = re.compile(r"(?:grand |sub ?)?total(?: geral)?:?", re.I)
_CHEAPEST = re.compile(r"\b(?:cheap(?:est)?|least expensive|(?:mais )?barat[oa]s?)\b", re.I)
_DEAREST = re.compile(r"\b(?:most expensive|priciest|mais car[oa]s?)\b", re.I)


class _Catalogue:
    def __init__(self, sheet: Sheet) -> None:
        price = sheet.find_column(PRICE_HEADER)
        if price is None:
            raise UserError(
                f"{sheet.name} has no price column. Name one “price” or “preço”.",
                f"{sheet.name} não tem coluna de preço. Chame uma delas de “preço” ou “price”.",
            )
        self._sheet = sheet = replace(sheet, rows=_products(sheet, price))
        self._price = price
        self._currency = sheet.find_column(r"currency|moeda")
        self.index = RowIndex(
            sheet, skip={price, self._currency}, synonyms=_SYNONYMS, filler=_SHOP_TALK
        )

    def name(self, row: int) -> str:
        return show(self._sheet.rows[row][self._sheet.key_column], "en")

    def amount(self, row: int) -> Decimal | None:
        cell = self._sheet.rows[row][self._price]
        return cell.number if isinstance(cell, Amount) else None

    def find(self, item: str, *, exact_first: bool) -> list[int]:
        pick = min if _CHEAPEST.search(item) else max if _DEAREST.search(item) else None
        wanted = _DEAREST.sub("", _CHEAPEST.sub("", item))
        rows = self.index.find(wanted, exact_first=exact_first)
        if not rows:
            raise not_found(item, self.index, Text("the catalogue", "no catálogo"))
        if pick and (priced := [row for row in rows if self.amount(row) is not None]):
            return [pick(priced, key=lambda row: self.amount(row) or 0)]
        return rows

    def reread_item(self, arguments: Arguments, heard: Heard) -> Arguments:
        """A word such as "it" stands for the one product that was just spoken of."""
        item = str(arguments.get("item", ""))
        names = self.index.names_in(heard.question) or self.index.names_in(heard.results)
        is_a_pointer = _POINTER.fullmatch(item) and len(set(names)) == 1
        return arguments | {"item": names[0]} if is_a_pointer else arguments

    def reread_kind(self, arguments: Arguments, heard: Heard) -> Arguments:
        """A word that nobody wrote and nothing matches gives way to the question's own."""
        item, asked = str(arguments.get("item", "")), words_of(heard.question)
        if self.index.find(item) or not set(words_of(item)).isdisjoint(asked):
            return arguments
        garbled = [word for word in asked if word[:3] == fold(item)[:3] and self.index.find(word)]
        return arguments | {"item": garbled[0]} if len(garbled) == 1 else arguments

    def cost(self, row: int, language: Language) -> str:
        cells = self._sheet.rows[row]
        price = cells[self._price]
        if isinstance(price, Amount) and not price.sign and self._currency is not None:
            code = str(cells[self._currency]).upper()
            sign = get_currency_symbol(code, language) if is_currency(code) else code
            price = price._replace(sign=sign)
        verb = Text(f"costs {show(price, language)}", f"custa {show(price, language)}")
        if not re.search(r"\d", str(price)):
            verb = Text("has no listed price", "está sem preço")
        return f"{self.name(row)} {verb.of(language)}"


def _products(sheet: Sheet, price: int) -> list[tuple[Cell, ...]]:
    """The rows that name a product, as opposed to a total."""
    key = sheet.key_column
    rows = [row for row in sheet.rows if row[key] and not _TOTAL.fullmatch(str(row[key]))]
    if not rows or key == price:
        raise UserError(
            f"{sheet.name} names no products. Add a column “product”.",
            f"{sheet.name} não tem nomes de produtos. Inclua uma coluna “produto”.",
        )
    for row in rows:
        if isinstance(cell := row[price], str) and re.fullmatch(r"\D*\d{1,3}[.,]\d{3}", cell):
            raise UserError(
                f"In {sheet.name}, the price {cell} of “{row[key]}” can be read in two ways. "
                "Write the prices with their cents, or save the file as XLSX.",
                f"Em {sheet.name}, o preço {cell} de “{row[key]}” pode ser lido de dois jeitos. "
                "Escreva os preços com os centavos, ou salve o arquivo como XLSX.",
            )
    return rows


def _listing(parts: list[str], total: int, language: Language) -> str:
    if left := total - len(parts):
        parts = [*parts, Text(f"{left} more", f"mais {left}").of(language)]
    return format_list(parts, locale=language)


def catalogue_tools(sheet: Sheet | None = None) -> list[Tool]:
    """`search_products` and `get_price`, on this sheet or else on the sample catalogue."""
    sample = sheet is None
    catalogue = _Catalogue(sheet or read_sheet(SAMPLE_CATALOGUE))

    @tool(aliases=["buscar_produtos"], reread=catalogue.reread_kind, reads_private=not sample)
    def search_products(item: str = "", *, context: Context) -> Result:
        """List the store's products of a kind or brand."""
        rows = catalogue.find(item, exact_first=False)
        names = [catalogue.name(row) for row in rows[:MAX_NAMES]]
        listing = _listing(names, len(rows), context.language)
        text = f"{Text('We have', 'Temos').of(context.language)} {listing}."
        return Result(text, ", ".join(names), sample)

    @tool(aliases=["buscar_precos"], reread=catalogue.reread_item, reads_private=not sample)
    def get_price(item: str, *, context: Context) -> Result:
        """Get a product's price."""
        language, rows = context.language, catalogue.find(item, exact_first=True)
        # Only the sample's names are known to be masculine in Portuguese.
        article = Text("the ", "o " if sample else "").of(language)
        costs = [article + catalogue.cost(row, language) for row in rows[:MAX_PRICES]]
        text = _listing(costs, len(rows), language)
        amount = catalogue.amount(rows[0]) if len(rows) == 1 else None
        value = None if amount is None else nestable(float(amount))
        return Result(f"{text[0].upper()}{text[1:]}.", value, sample)

    source: Source = "builtin" if sample else "catalogue"
    return [
        replace(made, source=source, names_in=catalogue.index.names_in)
        for made in (search_products, get_price)
    ]
