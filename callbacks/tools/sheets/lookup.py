"""A spreadsheet as a tool that looks rows up."""

import re

from callbacks.engine.text import Language, Text
from callbacks.engine.tool import Arguments, Context, Example, Result, Tool
from callbacks.tools.naming import required, tool_name
from callbacks.tools.numbers import nestable
from callbacks.tools.sheets.cells import Amount, Cell, show
from callbacks.tools.sheets.index import RowIndex, not_found, words_of
from callbacks.tools.sheets.reader import Sheet

MAX_FULL_ROWS = 5
MAX_NAMES = 20
MAX_CELL_LENGTH = 300
_COLUMNS_DESCRIBED = 10
_QUESTIONS = (
    Text("Look up the {column} entry for {name}", "Consulte o campo {column} de {name}"),
    Text("What is listed for {name}?", "O que consta sobre {name}?"),
)


def lookup_tool(sheet: Sheet, name: str, description: str = "") -> Tool:
    index = RowIndex(sheet, filler=words_of(name))

    def run(arguments: Arguments, context: Context) -> Result:
        query, language = str(arguments.get("query", "")), context.language
        rows = [sheet.rows[number] for number in index.find(query)]
        if not rows:
            raise not_found(query, index, Text(name, f"em {name}"))
        if len(rows) > MAX_FULL_ROWS:
            return Result(_summary(sheet, rows, language), credit=sheet.name)
        text = "\n".join(_sentence(sheet, row, language) for row in rows)
        return Result(text, _value(rows), credit=sheet.name)

    key = sheet.columns[sheet.key_column]
    others = [column for column in sheet.columns if column != key][:_COLUMNS_DESCRIBED]
    return Tool(
        tool_name(name),
        description or f"Look up {', '.join(others) or 'a row'} by {key}.",
        required(["query"], "string"),
        run,
        source="sheet",
        examples=_examples(sheet),
        reads_private=True,
        names_in=index.names_in,
        holds=index.holds,
    )


def _sentence(sheet: Sheet, row: tuple[Cell, ...], language: Language) -> str:
    verb = Text("is", "é").of(language)
    facts = [
        f"{_in_sentence(sheet.columns[column])} {verb} {_shortened(show(cell, language))}"
        for column, cell in enumerate(row)
        if cell and column != sheet.key_column
    ]
    parts = (show(row[sheet.key_column], language), ", ".join(facts))
    return ": ".join(filter(None, parts)).removesuffix(".") + "."


def _summary(sheet: Sheet, rows: list[tuple[Cell, ...]], language: Language) -> str:
    names = dict.fromkeys(row[sheet.key_column] for row in rows[:1000])
    count = Text(f"{len(rows)} rows match", f"{len(rows)} linhas correspondem").of(language)
    # Names alone say little when they repeat, as the days of a timetable do.
    if len(names) < min(len(rows) / 2, MAX_FULL_ROWS):
        shown = [_sentence(sheet, row, language) for row in rows[: 2 * MAX_FULL_ROWS]]
        return "\n".join([f"{count}:", *shown, *(["…"] if len(rows) > len(shown) else [])])
    listed = ", ".join(_shortened(show(name, language)) for name in list(names)[:MAX_NAMES])
    return f"{count}: {listed}{'…' if len(names) > MAX_NAMES else '.'}"


def _value(rows: list[tuple[Cell, ...]]) -> float | str | None:
    """A single row's one price, which is what a calculation around the call would want."""
    prices = [cell for cell in rows[0] if isinstance(cell, Amount) and cell.is_money]
    return nestable(float(prices[0].number)) if len(rows) == len(prices) == 1 else None


def _shortened(text: str) -> str:
    return text if len(text) <= MAX_CELL_LENGTH else f"{text[:MAX_CELL_LENGTH]}…"


def _in_sentence(column: str) -> str:
    name = re.sub(r" ?\([^)]*[$€£]\)", "", column).replace("_", " ")
    return name if name.isupper() and len(name) < 4 else name.lower()


def _examples(sheet: Sheet) -> tuple[Example, ...]:
    key = sheet.key_column
    columns = [name for number, name in enumerate(sheet.columns) if number != key] or sheet.columns
    names = [show(row[key], "en") for row in sheet.rows[:200]]
    # Braces could read as a placeholder where the example is shown to the model.
    names = list(dict.fromkeys(name for name in names if re.fullmatch(r"[^{}<>]{1,60}", name)))
    return tuple(
        Example(
            question.of(language).format(column=_in_sentence(column), name=name), {"query": name}
        )
        for question, column, name in zip(
            _QUESTIONS, (columns[-1], columns[0]), names[:: max(len(names) // 2, 1)], strict=False
        )
        for language in ("en", "pt")
    )
