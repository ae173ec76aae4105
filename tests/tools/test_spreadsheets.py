import csv
import io
from contextlib import suppress
from datetime import date, time

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from callbacks.tools import UserError, load_tools
from callbacks.tools.sheets.cells import show
from callbacks.tools.sheets.reader import read_sheet

CLEAN = """Código,Produto,Preço (R$),Entrega
007,Fogão,1299.90,2025-05-17
012,Pão de queijo,8.50,2025-06-01
340,Pão francês,12.00,2025-06-02
"""
BRAZILIAN = """Tabela de preços;;;
Atualizada em maio;;;
;;;
Código;Produto;Preço;Entrega
007;Fogão;R$ 1.299,90;17/05/2025

012; Pão de queijo ;R$ 8,50;01/06/2025
;;;
340;Pão francês;R$\xa012,00;02/06/2025
"""
STOVE = "Fogão: código é 007, preço é R$ 1.299,90, entrega é 17 de maio de 2025."


def shown(sheet):
    return [[show(cell, "en") for cell in row] for row in sheet.rows]


def lookup(folder, content, encoding="utf-8"):
    path = folder / "loja.csv"
    path.write_bytes(content.encode(encoding))
    return load_tools([path])[0]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        (CLEAN.replace("2025-05-17", "17 May 2025"), "utf-8"),
        (BRAZILIAN, "cp1252"),
        ("sep=;\n" + BRAZILIAN, "cp1252"),
    ],
)
def test_files_as_people_save_them_give_the_same_answers(tmp_path, call, content, encoding):
    tool = lookup(tmp_path, content, encoding)
    result = call(tool, "fogao", language="pt")
    assert (result.text, result.value) == (STOVE, 1299.9)
    assert (
        call(tool, "012").text
        == "Pão de queijo: código is 012, preço is R$ 8.50, entrega is June 1, 2025."
    )


def test_a_workbook_reads_as_excel_shows_it(tmp_path, call):
    path = tmp_path / "loja.xlsx"
    with xlsxwriter.Workbook(path) as book:
        book.add_worksheet("Capa").write_column("A1", ["Loja", "Exportado em maio"])
        sheet = book.add_worksheet("Preços")
        sheet.merge_range("B1:E1", "Tabela de preços")
        sheet.write_row("B3", ["Código", "Produto", "Preço", "Entrega"])
        cells = [
            (7, "000"),
            ("Fogão", "@"),
            (1299.899, "[$R$-416] #,##0.00"),
            (date(2025, 5, 17), "dd/mm/yy"),
        ]
        for column, (value, pattern) in enumerate(cells, 1):
            sheet.write(3, column, value, book.add_format({"num_format": pattern}))
        sheet.write_row("B5", [12, "Pão", 8.5, ""])
        sheet = book.add_worksheet("Aulas")
        sheet.write_row("A1", ["Dia", "Hora", "Presença", "CEP"])
        sheet.merge_range("A2:A3", "Segunda")
        for row in (1, 2):
            cells = [(time(7 + row), "hh:mm"), (0.75, "0%"), (1001000, r"00000\-000")]
            for column, (value, pattern) in enumerate(cells, 1):
                sheet.write(row, column, value, book.add_format({"num_format": pattern}))
    assert call(load_tools([path])[0], "fogão", language="pt").text == STOVE
    assert shown(read_sheet(path, "Capa")) == [["Exportado em maio"]]
    lessons = read_sheet(path, "Aulas")
    assert lessons.tabs == ("Capa", "Preços", "Aulas")
    assert shown(lessons)[1:] == [["Segunda", "09:00", "75%", "01001-000"]]


@pytest.mark.parametrize(
    "query", ["PAO DE QUEIJO", "queijo", "pães de qeuijo", "qual o preço do pão de queijo?"]
)
def test_a_lookup_forgives_accents_case_and_typos(tmp_path, call, query):
    assert call(lookup(tmp_path, CLEAN), query).value == 8.5


def test_several_matches_are_all_given_and_many_are_counted(tmp_path, call):
    assert len(call(lookup(tmp_path, CLEAN), "pão").text.splitlines()) == 2
    many = lookup(tmp_path, "name,team\n" + "".join(f"Player {n},Blue\n" for n in range(30)))
    assert call(many, "blue").text.startswith("30 rows match: Player 0, Player 1,")
    assert call(many, "player 7").text == "Player 7: team is Blue."


@pytest.mark.parametrize("query", ["008", "pão de alho"])
def test_a_near_miss_is_not_given_another_row(tmp_path, call, query):
    with pytest.raises(UserError, match=f"There is no “{query}” in loja"):
        call(lookup(tmp_path, CLEAN), query)


def test_what_could_mean_two_things_stays_as_written(tmp_path, call):
    tool = lookup(tmp_path, "item;weight;due;phone\nBox;1.250;01/02/2025;+55 81 9999\n")
    assert (
        call(tool, "box").text == "Box: weight is 1.250, due is 01/02/2025, phone is +55 81 9999."
    )


def test_examples_come_from_the_rows_and_work(tmp_path, call):
    tool = lookup(tmp_path, CLEAN)
    assert tool.reads_private
    assert len(tool.examples) == 4
    for example in tool.examples:
        name = example.arguments["query"]
        assert name in example.question
        assert call(tool, name).text.startswith(f"{name}:")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", b"", "has no data"),
        ("a.csv", b"name,price\n", "has no data"),
        ("a.csv", b"name,price\nTea,2\nPie,8,50\nJam,3\nEgg,1\n", "row of “Pie” has more cells"),
        ("a.csv", b'name,price\n"Tea,2\nPie,8\nJam,3\n', "line 2: a quotation mark"),
        ("a.csv", b'name,price\n"Tea,2\nPie,8\nJam,3', "line 2: a quotation mark"),
        ("a.csv", b"PK\3\4\0\0\x81\x8d\0", "cannot be read"),
        ("a.xlsx", b"name,price\nTea,2\n", "cannot be read"),
        pytest.param("a.csv", b"name\n" + b"x\n" * 250_001, "250 thousand rows", id="rows"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=message):
        load_tools([tmp_path / name])


def test_a_stray_far_off_cell_does_not_exhaust_memory(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "far.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "name")
        sheet.write("ZZ40000", "stray")
    with pytest.raises(UserError, match="too large"):
        load_tools([tmp_path])


WORDS = st.text('abçãé ,;"', min_size=1, max_size=8).map(lambda text: f"x{' '.join(text.split())}x")


@given(
    st.lists(st.lists(WORDS, min_size=3, max_size=3), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
)
def test_any_table_of_words_is_read_back(tmp_path_factory, rows, delimiter):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([["one", "two", "three"], *rows])
    path = tmp_path_factory.getbasetemp() / "words.csv"
    path.write_bytes(text.getvalue().encode())
    assert shown(read_sheet(path)) == rows


@given(st.binary() | st.text('a1.,;"\n\r$ -/').map(str.encode), st.text(max_size=10))
def test_any_file_gives_an_answer_or_a_readable_error(tmp_path_factory, call, content, query):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(content)
    with suppress(UserError):
        assert call(load_tools([path])[0], query).text
