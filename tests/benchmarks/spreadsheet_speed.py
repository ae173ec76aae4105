"""Time loading a large spreadsheet and looking rows up in it.

python -m tests.benchmarks.spreadsheet_speed [ROWS]
"""

import csv
import random
import statistics
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import xlsxwriter

from callbacks.tools import Context, UserError, load_tools

HEADER = ["Código", "Produto", "Categoria", "Cidade", "Preço", "Estoque"]
SYLLABLES = [start + vowel for start in "bcdfglmnprstv" for vowel in "aeiouãé"]


def make_rows(count):
    chance = random.Random(1)

    def word():
        return "".join(chance.choices(SYLLABLES, k=4)).capitalize()

    kinds, cities = [word() for _ in range(30)], [word() for _ in range(500)]
    return [
        [
            f"{number:07}",
            f"{word()} {word()}",
            chance.choice(kinds),
            chance.choice(cities),
            chance.randrange(100, 10**6) / 100,
            chance.randrange(1000),
        ]
        for number in range(count)
    ]


def write_csv(path, rows):
    with path.open("w", encoding="cp1252", newline="") as file:
        priced = ([*row[:4], f"R$ {row[4]:.2f}".replace(".", ","), row[5]] for row in rows)
        csv.writer(file, delimiter=";").writerows([HEADER, *priced])


def write_xlsx(path, rows):
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.set_column(4, 4, None, workbook.add_format({"num_format": '"R$" #,##0.00'}))
        for number, row in enumerate([HEADER, *rows]):
            sheet.write_row(number, 0, row)


def measure(path, rows):
    start = time.perf_counter()
    (tool,) = load_tools([path])
    print(f"{path.suffix}: {len(rows)} rows load in {time.perf_counter() - start:.2f} s")
    picked = random.Random(2).sample(rows, 20)
    for kind, queries in {
        "name": [row[1] for row in picked],
        "code": [row[0] for row in picked],
        "typo": [row[1][:2] + row[1][3:] for row in picked],
        "category": [row[2] for row in picked],
        "unknown": [f"Wyxkw{row[1]}kwy" for row in picked],
        "everything": [""],
    }.items():
        times = []
        for query in queries:
            start = time.perf_counter()
            with suppress(UserError):
                tool.run({"query": query}, Context())
            times.append((time.perf_counter() - start) * 1000)
        print(f"  {kind}: median {statistics.median(times):.1f} ms, worst {max(times):.1f} ms")


if __name__ == "__main__":
    table = make_rows(int(sys.argv[1]) if sys.argv[1:] else 100_000)
    with tempfile.TemporaryDirectory() as folder:
        for name, write in (("stock.csv", write_csv), ("stock.xlsx", write_xlsx)):
            write(Path(folder, name), table)
            measure(Path(folder, name), table)
