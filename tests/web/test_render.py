from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from callbacks.engine.record import Call, Mark, Note, Pass, Turn
from callbacks.engine.text import Text
from callbacks.web.render import panels
from callbacks.web.render.answer import answer
from callbacks.web.render.bubbles import exchange


class Reading(HTMLParser):
    """What a browser would make of some HTML, which must be well nested."""

    def __init__(self, html):
        super().__init__()
        self.text, self.tags, self.marked, self._open = "", set(), [], []
        self.feed(str(html))
        self.close()
        assert not self._open

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        if tag != "br":
            self._open.append((tag, dict(attributes).get("class", "")))

    def handle_endtag(self, tag):
        assert self._open.pop()[0] == tag

    def handle_data(self, data):
        self.text += data
        if self._open and self._open[-1][0] == "mark":
            self.marked.append((data, self._open[-1][1].split()[0]))


def answered(text, *values):
    marks = [
        Mark(start=text.index(value), end=text.index(value) + len(value), call=number)
        for number, value in enumerate(values)
    ]
    return Turn(question="?", answer=text, marks=marks, status="done")


def with_call(placeholder="${f()}", **call):
    call = Call(**{"number": 0, "name": "f", "end": len(placeholder), "status": "done"} | call)
    first = Pass(kind="first", text=placeholder, calls=[call])
    return Turn(question="?", passes=[first], status="done")


@pytest.mark.parametrize(
    "text",
    [
        "R$ 10 ou R$ 20",
        "faixa $$ a $$$",
        '${calculate("2*3*4")}',
        "(1+2)*3*(4+5) and 2**3**2 and 2 * 3 * 4",
        "List<int> &amp; __init__ in C:\\*.py",
        "![x](pic.png) <img src=pic.png> [a](b)",
    ],
)
def test_an_answer_reads_as_written(text):
    reading = Reading(answer(answered(text)))
    assert reading.text.strip() == text
    assert reading.tags == {"div", "p"}


def test_simple_markdown_is_formatted():
    reading = Reading(answer(answered("**Take**:\n- a `coat`\n- *two* hats\n\n```\na<b\n```")))
    assert {"strong", "ul", "li", "code", "em", "pre"} <= reading.tags


def test_marks_have_their_calls_colours_inside_markdown_and_sums():
    reading = Reading(answer(answered("**R$ 10** is 2*5*1", "R$ 10", "5")))
    assert reading.marked == [("R$ 10", "colour-0"), ("5", "colour-1")]
    assert reading.text.strip() == "R$ 10 is 2*5*1"


def test_a_mark_may_span_a_list():
    reading = Reading(answer(answered("- one\n- two", "- one\n- two")))
    assert [text for text, _ in reading.marked] == ["one", "two"]
    assert "ul" in reading.tags


PIECES = [*'*_`\n<>&"|#1a \ufdd0\ufdd1', "```", "- ", "1. ", "<img src=x>", "![a](b)"]


@given(st.lists(st.sampled_from(PIECES)).map("".join), st.data())
def test_no_text_becomes_an_element_of_its_own(text, data):
    start, end = sorted(data.draw(st.integers(0, len(text))) for _ in range(2))
    turn = with_call(text, name=text, arguments={text: text}, result=text, credit=text)
    turn.question = turn.answer = turn.passes[0].thinking = text
    turn.marks = [Mark(start=start, end=end, call=0)]
    html = exchange(turn, "en")
    for panel in panels.PANELS:
        html += panel.render(turn, "en")
    assert not Reading(html).tags & {"img", "a"}


def test_a_call_shows_its_arguments_result_time_and_origin():
    turn = with_call(
        arguments={"city": "São João"}, result="35 °C", seconds=1.25, sample=True, credit="Source"
    )
    shown = Reading(panels.substituted(turn, "pt"))
    assert shown.marked == [("35 °C", "colour-0")]
    for part in ['f(city="São João")', "1,2 s", "dados de exemplo", "Source"]:
        assert part in shown.text
    assert "sample data" in exchange(turn, "en")


def test_an_offline_tool_points_to_the_switch():
    turn = with_call(status="failed", result="No network", offline=True)
    assert "“Sample data”" in exchange(turn, "en")
    assert "failed" in Reading(panels.substituted(turn, "en")).text


def test_passes_show_in_order_with_notes_and_thinking_apart():
    turn = with_call("${wether()}", status="invalid", result="No such tool")
    turn.passes[0].thinking = "hmm"
    turn.passes[0].notes = [Note(kind="cut", text=Text("history", "histórico"))]
    mend = Note(kind="repair", text=Text("asked again", "de novo"))
    turn.passes.append(Pass(kind="repair", text="Sorry", notes=[mend]))
    assert Reading(panels.first_pass(turn, "en")).text == (
        "Pass 1Thinkinghmm${wether()}Cut: historyPass 2 · RepairSorryRepair: asked again"
    )
    assert "hmm" not in exchange(turn, "en")


def test_a_miscopied_value_shows_in_the_panel_and_not_in_the_chat():
    turn = with_call(result="5999")
    turn.passes.append(Pass(kind="answer", text="It is 5990"))
    turn.answer = "It is 5999"
    assert Reading(panels.final_answer(turn, "en")).text.strip() == (
        "As the model wrote itIt is 5990After checkingIt is 5999"
    )
    assert "5990" not in exchange(turn, "en")
