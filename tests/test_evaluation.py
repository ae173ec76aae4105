"""The `eval` command's results and scores, and the suites that ship."""

import json
import re
import unicodedata

import pytest
from rapidfuzz import fuzz, process

from callbacks import Options, UserError, builtin_tools
from callbacks.engine import templates
from callbacks.engine.text import fold
from callbacks.evaluation import evaluate
from callbacks.evaluation.suite import SUITES, read_cases

PRICE = {"turns": ["Envy price?"], "expect": {"tools": ["get_price"], "numbers": [6899]}}
AREA = {
    "turns": ["Area of squares with side 2 and side 3"],
    "tools": [
        {
            "name": "square.area",
            "description": "The area of a square.",
            "parameters": {"properties": {"side": {"type": "integer"}, "unit": {"type": "string"}}},
        }
    ],
    "expect": {
        "calls": [
            {"name": "square.area", "arguments": {"side": [side], "unit": ["", "m"]}}
            for side in (2, 3)
        ]
    },
}


@pytest.fixture
def run(ollama, tmp_path, capsys):
    def run(text):
        cases, out = tmp_path / "cases.jsonl", tmp_path / "out.jsonl"
        cases.write_text(text, encoding="utf-8")
        evaluate(ollama.model(), builtin_tools(), Options(sample_data=True), cases, out)
        return [json.loads(line) for line in out.read_text().splitlines()], capsys.readouterr().out

    return run


@pytest.mark.parametrize(
    ("case", "replies", "fault"),
    [
        (PRICE, ["${buscar_precos('Envy')}", "It costs R$ 6,899."], None),
        (PRICE, ["${get_price('XPS')}", "It costs R$ 11,299."], "6899 is missing"),
        (PRICE, ["I do not know.", "I really do not."], "not ['get_price']"),
        (PRICE | {"language": "pt"}, ["${get_price('Envy')}", "It is R$ 6,899."], "language"),
        (AREA, ["${square.area(3, 'M')} ${square.area('2')}"], None),
        (AREA, ["${square.area(3)}"], "not the expected calls"),
        (AREA, ["${square.area(3, 'km')} ${square.area(2)}"], "not the expected calls"),
    ],
)
def test_a_case_is_scored(run, ollama, case, replies, fault):
    ollama.reply(*replies)
    [result], printed = run(json.dumps({"id": "one"} | case))
    assert (result["id"], "error" in result) == ("one", False)
    assert len(ollama.requests) == len(replies)
    if fault:
        assert fault in printed
        assert repr(replies[0])[:-1] in printed
    assert re.search(rf"total.*{'0/1 0%' if fault else '1/1 100%'}", printed)


def test_a_failed_turn_is_recorded_and_the_run_goes_on(run):
    results, _ = run("\n\n".join(json.dumps({"id": n} | PRICE) for n in (1, 2)))
    assert ["error" in result for result in results] == [True, True]


@pytest.mark.parametrize(("form", "newline"), [("NFD", "\n"), ("NFC", "\r"), ("NFC", "\r\n")])
def test_cases_read_the_same_however_they_were_saved(tmp_path, form, newline):
    case = '{"id": %d, "turns": ["Oi\u2028"], "expect": {"words": ["fogão"]}}'
    path = tmp_path / "cases.jsonl"
    path.write_bytes(unicodedata.normalize(form, newline.join([case % 1, case % 2])).encode())
    assert [case.expect.words for case in read_cases(path)] == [["fogão"], ["fogão"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no cases"),
        ('\n{"id": "a"}', "line 2, is not a case: turns"),
        ('\n{"id": "a",}\n', "line 2, is not a case: .*comma at column 12"),
        ('{"id": "a", "turns": ["Hi"], "expect": {"numbers": [NaN]}}', "finite number"),
        (
            json.dumps({"id": "a"} | PRICE) + "\n" + json.dumps({"id": "a"} | PRICE),
            "repeats the id",
        ),
    ],
)
def test_a_bad_file_is_named_with_its_line(run, text, message):
    with pytest.raises(UserError, match=message):
        run(text)


def test_no_prompt_holds_a_near_copy_of_a_case():
    def plain(text):
        return " ".join(re.findall(r"[\w@]+", re.sub(r"\d+", "0", fold(text))))

    [names_in] = {tool.names_in for tool in builtin_tools() if tool.names_in}
    asked = []
    for name in ("chat", "tuning", "held-out"):
        for question in (t for case in read_cases(SUITES / f"{name}.jsonl") for t in case.turns):
            for product in names_in(question):
                question = question.replace(product, "@")
            asked.append(plain(question))
    steps = [
        step
        for dialogue in templates.opening_examples()
        + templates.rehearsals("en")
        + templates.rehearsals("pt")
        for step in dialogue
    ]
    steps += templates.nearby_examples() + templates.unseen_tool_examples()
    ours = [step.user for step in steps] + [text for text, _ in templates.labelled_questions()]
    copies = [
        q for q in ours if process.extractOne(plain(q), asked, scorer=fuzz.ratio, score_cutoff=80)
    ]
    assert copies == []
