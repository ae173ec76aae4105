"""What the model writes, and the calls that come of it."""

import threading
from dataclasses import replace

import pytest

from callbacks import tool
from callbacks.engine.events import CallStarted
from tests.engine.helpers import bubbles, notes, ran
from tests.support.scripted_ollama import MODEL, Gate, Thinking, ToolCall
from tests.support.waiting import PATIENCE

XPS = ("get_price", {"item": "XPS"})
THAT_DAY = ("weather", {"date": "2025-05-17"})


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (
            "${search_products('capa } azul (2024)')}",
            [("search_products", {"item": "capa } azul (2024)"})],
        ),
        ("${{temperatura('2025-05-17')}}", [THAT_DAY]),
        ("${temperatura(2025-05-17)}", [THAT_DAY]),
        ("${temperatura(2025-11-17)}", [("weather", {"date": "2025-11-17"})]),
        ("${buscar_precos(MacBook Air)}", [("get_price", {"item": "MacBook Air"})]),
        ("${calculate(12,5 + 3)}", [("calculate", {"expression": "12,5 + 3"})]),
        ("${search_products('Bob's')}", [("search_products", {"item": "Bob's"})]),
        ('{"tool": "get_price", "parameters": {"item": "XPS"}}', [XPS]),
        ('```json\n{"name": "get_price", "arguments": {"item": "XPS"}}\n```', [XPS]),
        ('<tool_call>\n{"name": "get_price", "arguments": {"item": "XPS"}}\n</tool_call>', [XPS]),
        ('<tool_call>[{"name": "get_price", "arguments": {"item": "XPS"}}]', [XPS]),
        ("${temperatura('2025-05-17')} dá a resposta.", [THAT_DAY]),
        ("Saída: \"${get_price('XPS')} fornece informações. Responda: ...\"", [XPS]),
        (
            "${get_price('XPS')} and also ${get_price('Envy')}",
            [XPS, ("get_price", {"item": "Envy"})],
        ),
        ("${get_price('XPS'), get_price('Envy')}", [XPS, ("get_price", {"item": "Envy"})]),
        ("${current_time}", [("current_time", {})]),
        *[
            (spelling, [XPS])
            for spelling in (
                "$get_price('XPS')",
                "$(get_price('XPS'))",
                "{get_price('XPS')}",
                "{{ get_price('XPS') }}",
                "get_price('XPS')",
                "${get_price('XPS')",
                "${get_price('XPS'}",
                "${getPrice(product='XPS')}",
                '${get_prices(item="XPS")}',
            )
        ],
    ],
)
def test_a_call_runs_however_it_is_spelt(chat, ollama, written, expected):
    ollama.reply(written)
    ollama.respond = lambda request: "Here."
    shown = bubbles(chat, "?")
    turn = chat.turns[-1]
    assert ran(turn) == expected
    assert turn.first_pass == written
    assert not any(
        leftover in bubble for bubble in shown for leftover in ("${", '{"', "<", "Saída")
    )
    assert "')" not in turn.substituted


def test_every_cut_of_the_stream_gives_the_same_turn(chat, ollama):
    written = "<think>hm</think>Faz ${temperatura('2025-05-17')} graus, R$"
    for cut in range(len(written)):
        ollama.reply([written[:cut], written[cut:]], "Faz 35 °C.")
        turn = replace(chat, turns=[]).ask("Como estava o tempo?")
        assert ran(turn) == [THAT_DAY]
        assert turn.passes[0].thinking == "hm"
        assert turn.substituted == f"Faz {turn.calls[0].result} graus, R$"


def test_a_placeholder_in_thinking_does_not_run(chat, ollama):
    ollama.reply("<think>${get_price('Envy')}</think>${get_price('XPS')}", "R$ 11,299.")
    assert ran(chat.ask("?")) == [XPS]


@pytest.mark.parametrize("endless", [["<think>", *["hm "] * 3000], [Thinking("hm ")] * 3000])
def test_thinking_without_end_is_capped_and_explained(new_chat, ollama, endless):
    ollama.models[MODEL] = ["completion", "thinking"]
    ollama.reply(endless, "Hello!", endless, endless)
    chat = new_chat(think=True)
    turn = chat.ask("hi")
    assert turn.answer == "Hello!"
    assert "still thinking" in notes(turn)
    assert [request.body["think"] for request in ollama.requests] == [True, False]
    assert "still thinking" in chat.ask("hi").error.en


def test_thinking_is_off_by_default_and_harmless_without_the_capability(new_chat, ollama):
    ollama.reply("Hello!", "Hello!")
    assert new_chat(think=True).ask("hi").answer == "Hello!"
    ollama.models[MODEL] = ["completion", "thinking"]
    new_chat().ask("hi")
    assert ollama.requests[-1].body["think"] is False


@pytest.mark.parametrize("broken", ["${temperatura('2025-", "${previsao('Recife')}", "${3 * 4}"])
def test_a_broken_call_is_repaired(chat, ollama, broken):
    ollama.reply(broken, '{"tool": "weather", "parameters": {"city": "Recife"}}', "Faz 35 °C.")
    turn = chat.ask("Como está o tempo em Recife?")
    assert turn.answer == "Faz 35 °C."
    assert [p.kind for p in turn.passes] == ["first", "repair", "answer"]
    assert turn.first_pass.startswith(broken)
    assert "format" in ollama.requests[1].body


def test_a_call_that_stays_broken_is_explained(chat, ollama):
    ollama.respond = lambda request: "${previsao('Recife')}"
    turn = chat.ask("Como está o tempo em Recife?")
    assert "Não existe uma função chamada previsao" in turn.answer
    assert ran(turn) == []


def test_a_city_in_first_place_is_the_city(chat, ollama):
    ollama.reply("${weather('Recife')}", "It is 35 °C.")
    assert "in Recife" in chat.ask("Is Recife hot?").substituted


def test_dotted_names_work(new_chat, ollama):
    @tool
    def hypot(x: float, y: float) -> float:
        """The long side."""
        return (x**2 + y**2) ** 0.5

    ollama.reply("${math.hypot(x=3, y=4)}", "It is 5.")
    named = replace(new_chat(hypot).tools[-1], name="math.hypot")
    turn = new_chat(named).ask("Sides 3 and 4?")
    assert ran(turn) == [("math.hypot", {"x": 3, "y": 4})]
    assert turn.answer == "It is 5."


@pytest.mark.parametrize(
    ("question", "written"),
    [
        ("What does ${weather('hoje')} mean?", '${weather("hoje")} asks for the weather.'),
        ("Show me a shell example", "echo ${HOME}"),
        ("Show me a template", "Use `${format(name)}` in JavaScript."),
        ("Show me some JSON", '{"name": "Ana", "city": "Lima"}'),
    ],
)
def test_text_that_only_looks_like_a_call_stays_text(chat, ollama, question, written):
    ollama.reply(written)
    turn = chat.ask(question)
    assert (turn.answer, turn.calls) == (written, [])


def test_model_text_is_never_evaluated(chat, ollama, tmp_path):
    code = f"open({str(tmp_path / 'made')!r}, 'w')"
    ollama.reply(f"${{search_products({code})}}", "None.")
    assert ran(chat.ask("?")) == [("search_products", {"item": code})]
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    "written",
    [
        "${calculate(3 * get_price('XPS'))}",
        "${calculate(3 * ${get_price('XPS')})}",
        "${calculate('3 * ${get_price('XPS')}')}",
    ],
)
def test_a_call_can_stand_inside_another(chat, ollama, written):
    ollama.reply(written, "They cost R$ 33,897.")
    turn = chat.ask("Three XPS?")
    assert ran(turn) == [XPS, ("calculate", {"expression": "3 * 11299"})]
    assert turn.answer == "They cost R$ 33,897."


def test_nesting_has_a_limit(chat, ollama):
    ollama.respond = lambda request: "${" + "calculate(" * 50 + "1" + ")" * 50 + "}"
    assert "nested more than" in chat.ask("?").answer


def test_calls_start_while_the_stream_goes_on_and_run_side_by_side(new_chat, ollama):
    both_running, gate = threading.Barrier(2), Gate()

    @tool
    def meet(who: str) -> str:
        """Meet."""
        both_running.wait(PATIENCE)
        gate.release()
        return who

    ollama.reply(["${meet('a')}", " ${meet('b')}", gate], "Met.")
    chat = new_chat(meet)
    started = [event for event in chat.stream("?") if isinstance(event, CallStarted)]
    assert [event.call.result for event in started] == ["a", "b"]


def test_native_tools_go_through_the_same_record(new_chat, ollama):
    ollama.models[MODEL] = ["completion", "tools", "thinking"]
    ollama.reply([Thinking("hm"), ToolCall(*XPS)], "It costs R$ 11,299.")
    turn = new_chat(native_tools=True, think=True).ask("XPS?")
    assert (ran(turn), turn.answer, turn.passes[0].thinking) == ([XPS], "It costs R$ 11,299.", "hm")
    assert "${" not in ollama.requests[0].prompt
    assert len(ollama.requests[0].body["tools"]) == 7
    assert ollama.requests[1].messages[-1] == {"role": "tool", "content": turn.substituted}
