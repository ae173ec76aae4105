"""Calls that a small model gets nearly right."""

from typing import Literal

import pytest

from callbacks import tool
from tests.engine.helpers import bubbles, notes, ran


@tool
def order_cake(size: Literal["small", "large"], toppings: list[str]) -> str:
    """Order a cake from the bakery."""
    return "Ordered."


@tool
def league_scorer(player: str, season: str) -> str:
    """Get the goals of a football player in a season."""
    return "12 goals."


@pytest.mark.parametrize(
    ("question", "written", "arguments"),
    [
        (
            "Forecast for Bergen tomorrow",
            "weather('hoje', 'Bergen')",
            {"date": "tomorrow", "city": "Bergen"},
        ),
        (
            "vai chover em joão pessoa amanhã?",
            "weather('hoje')",
            {"date": "amanhã", "city": "joão pessoa"},
        ),
        ("Is it muggy out?", "weather('today', 'muggy')", {"date": "today"}),
        ("Give me the hour in Nairobi", "current_time()", {"city": "Nairobi"}),
        ("q horas sao", "current_time('São Paulo')", {}),
        ("Cost of the galaxy", "get_price('galáfila')", {"item": "galaxy"}),
        (
            "My oven is in Celsius and the recipe says 390 °F",
            "convert_units(390, 'C', 'F')",
            {"value": 390, "from_unit": "F", "to_unit": "C"},
        ),
        (
            "Order a large cake with cherries",
            "order_cake('small', ['cherries'])",
            {"size": "large", "toppings": ["cherries"]},
        ),
        (
            "Order a small cake with nuts and figs",
            "order_cake('small', ['nuts', 'figs', 'cream'])",
            {"size": "small", "toppings": ["nuts", "figs"]},
        ),
    ],
)
def test_a_value_is_set_as_the_question_has_it(new_chat, ollama, question, written, arguments):
    ollama.reply(f"${{{written}}}", "Hm.", "Hm.")
    turn = new_chat(order_cake).ask(question)
    assert ran(turn)[0][1] == arguments
    assert turn.passes[0].text == f"${{{written}}}"
    assert turn.passes[0].notes


@pytest.mark.parametrize(
    ("question", "written"),
    [
        ("I fly tomorrow, but is it cold now?", "weather('today')"),
        ("Was it cold last Friday?", "weather('last Friday')"),
        ("I came from a week in Lima. What time is it here?", "current_time()"),
        ("Is it cold in Urubici or in Recife?", "weather('today', 'Urubici')"),
        ("How many miles make 8 km?", "convert_units(8, 'km', 'miles')"),
        ("Order a cake with figs, anything but large", "order_cake('small', ['figs'])"),
        ("Quero um bolo grande com figos", "order_cake('large', ['figs'])"),
    ],
)
def test_a_value_that_may_be_right_stays(new_chat, ollama, question, written):
    ollama.reply(f"${{{written}}}", "Hm.", "Hm.")
    turn = new_chat(order_cake).ask(question)
    assert turn.calls[0].status == "done"
    assert turn.passes[0].notes == []


def test_a_follow_up_keeps_what_it_does_not_change(chat, ollama):
    ollama.reply("${convert_units(6, 'miles', 'km')}", "It is 9.66 km.")
    chat.ask("Turn 6 miles into km")
    ollama.reply("${convert_units(50, 'meters', 'feet')}", "It is 80.47 km.")
    assert chat.ask("and for 50?").answer == "It is 80.47 km."


def test_it_stands_for_the_product_just_found(chat, ollama):
    ollama.reply("${search_products('Motorola')}", "We have Moto G.")
    chat.ask("Show me Motorola products")
    ollama.reply("${get_price('it')}", "It costs R$ 1,299.")
    assert ran(chat.ask("What does it cost?")) == [("get_price", {"item": "Moto G"})]


def test_a_loosely_fitting_tool_does_not_run_on_a_made_up_value(new_chat, ollama):
    ollama.reply("${league_scorer('Marta', 'summer')}", "I do not know.")
    turn = new_chat(league_scorer, builtin=False).ask("How tall is the football player Marta?")
    assert [call.status for call in turn.calls] == ["unused"]
    assert turn.answer == "I do not know."


def test_a_guess_in_words_never_shows_where_a_tool_surely_knows(chat, ollama):
    ollama.reply(
        "We have plenty of fine ones by Acme.",
        '{"tool": "search_products", "parameters": {"item": "tablet"}}',
        "We have iPad and Kindle.",
    )
    assert not any("Acme" in bubble for bubble in bubbles(chat, "Which tablets do you stock?"))
    assert chat.turns[-1].answer == "We have iPad and Kindle."


def test_a_model_stuck_on_one_token_is_stopped(chat, ollama):
    ollama.reply(["Well, h", *"m" * 200], "I am fine.")
    turn = chat.ask("How have you been?")
    assert len(turn.passes[0].text) < 40
    assert turn.answer == "I am fine."
    assert "repeating itself" in notes(turn)


def test_a_model_stuck_after_its_call_is_stopped_too(chat, ollama):
    ollama.reply(["${calculate('6*7')} 42.", *"0" * 200], "It is 42.")
    turn = chat.ask("Multiply 6 by 7")
    assert turn.passes[0].text.count("0") < 30
    assert turn.answer == "It is 42."


def test_the_model_is_told_how_an_edited_temperature_feels(chat, ollama):
    ollama.reply("${weather('today')}", "It is 35 °C.", "It is 5 °C.")
    turn = chat.ask("Is it warm out?")
    list(chat.what_if(turn, 0, "It is 5 °C today."))
    assert ollama.requests[1].last.endswith("Hot, calls for light clothes.")
    assert ollama.requests[2].last.endswith("Cold, calls for a coat.")


@pytest.mark.parametrize(
    ("written", "run"), [("425*16", "4,25*16"), ("425*16/100",) * 2, ("4.25*16",) * 2]
)
def test_a_lost_decimal_comma_is_put_back(chat, ollama, written, run):
    ollama.reply(f"${{calculate('{written}')}}", "Isso dá 68.")
    assert ran(chat.ask("Quanto dá 4,25 vezes 16?")) == [("calculate", {"expression": run})]


@pytest.mark.parametrize(("written", "run"), [("montanha", "monitores"), ("drone", "drone")])
def test_a_garbled_kind_of_product_is_put_back(chat, ollama, written, run):
    ollama.reply(f"${{search_products('{written}')}}", "Temos UltraSharp e Odyssey.")
    assert ran(chat.ask("Mostre os monitores")) == [("search_products", {"item": run})]


def test_a_sum_left_for_a_second_round_is_asked_for_without_the_other_result(chat, ollama):
    ollama.reply("${weather('today')}", "${calculate('61*17')}", "It is 35 °C, and 1037.")
    chat.ask("Is it cold today? And what is 61 times 17?")
    assert ollama.requests[1].last.endswith("61 times 17?\n[call calculate]")
