"""What the model is told beside a question."""

from dataclasses import replace

import pytest

from callbacks import tool
from callbacks.engine.tool import Result, Tool
from callbacks.tools import load_tools
from tests.engine.helpers import bubbles, notes, ran


@tool
def water_plant(plant: str, millilitres: int) -> str:
    """Water a plant in the greenhouse."""
    return "Watered."


def told(chat, ollama, question):
    first, ollama.respond = len(ollama.requests), lambda _: "Fine."
    chat.ask(question)
    return ollama.requests[first].last


@pytest.mark.parametrize(
    ("question", "hint"),
    [
        ("Will I be cold in Bergen tonight?", "[call weather]"),
        ("Me diz o preço do Envy e do Odyssey", "[call get_price and get_price]"),
        ("Nine Kindles would cost what in all?", "[call calculate on get_price]"),
        ("Kindly add twelve and ninety", "[call calculate]"),
        ("Give me the hour, and tell me if it is raining", "[call current_time and weather]"),
        (
            "In the greenhouse, water each plant: fern 20 ml, palm 90 ml",
            "[call water_plant for each one]",
        ),
        ("Quem compôs Garota de Ipanema?", "[responda em português]"),
        ("Give the fern in the greenhouse 200 ml of water", "[call water_plant]"),
    ],
)
def test_the_likely_tools_are_suggested(new_chat, ollama, question, hint):
    assert told(new_chat(water_plant), ollama, question).endswith(f"{question}\n{hint}")


def test_the_model_may_ignore_the_suggestion(chat, ollama):
    ollama.reply("${current_time()}", "Hm.")
    assert ran(chat.ask("Will I be cold in Bergen tonight?")) == [("current_time", {})]


def test_a_short_follow_up_points_to_the_last_tool(chat, ollama):
    ollama.reply("${current_time('Oslo')}", "Hm.")
    chat.ask("Time in Oslo?")
    assert told(chat, ollama, "what about Lima?").endswith("[call current_time]")


def test_a_tool_that_is_off_is_nowhere_in_the_prompt(chat, ollama):
    chat.tools = [each for each in chat.tools if each.name != "get_price"]
    told(chat, ollama, "Nine Kindles would cost what in all?")
    assert "get_price" not in ollama.requests[-1].prompt


def test_among_many_tools_only_the_fitting_one_is_spelled_out(new_chat, ollama):
    schema = {"type": "object", "properties": {"id": {"type": "string", "description": "Its id."}}}
    many = [
        Tool(f"ticket_{n}", "Close a ticket.", schema, lambda *_: Result("")) for n in range(200)
    ]
    last = told(new_chat(*many, water_plant), ollama, "Water the greenhouse fern with 200 ml")
    assert "water_plant(plant: str, millilitres: int)" in last
    assert "ticket" not in last
    assert "ticket_199" not in ollama.requests[-1].prompt


def test_a_small_context_gets_fewer_examples(chat, ollama):
    told(chat, ollama, "hello")
    told(replace(chat, model=ollama.model(context_tokens=2048), turns=[]), ollama, "hello")
    roomy, small = (len(request.messages) for request in ollama.requests)
    assert 10 < small < roomy


def test_a_step_that_the_model_skipped_is_suggested_again(chat, ollama):
    ollama.reply("${get_price('Kindle')}", "${calculate('9*649')}", "That is R$ 5841.")
    assert chat.ask("Nine Kindles would cost what in all?").answer == "That is R$ 5841."
    assert ollama.requests[1].last.endswith("[call calculate]")


def test_an_embroidered_name_is_put_back(chat, ollama):
    ollama.reply("${get_price('Kindle Paperwhite')}", "It costs R$ 649.")
    turn = chat.ask("What's the price of the Kindle?")
    assert ran(turn) == [("get_price", {"item": "Kindle"})]
    assert "'Kindle'" in notes(turn)


def test_an_extra_call_about_nothing_that_was_said_is_set_aside(chat, ollama):
    ollama.reply("${weather('today', 'Bergen')} ${get_price('Surface')}", "It is 35 °C.")
    turn = chat.ask("Will I be cold in Bergen tonight?")
    assert [call.status for call in turn.calls] == ["done", "unused"]


def test_a_result_is_not_looked_up_as_a_product(chat, ollama):
    ollama.reply("${calculate('44*19')}", "${get_price('836')}")
    assert ran(chat.ask("Multiply 44 by 19")) == [("calculate", {"expression": "44*19"})]


@pytest.mark.parametrize("written", ["${write_poem('sea')}", "${a short poem} about the sea"])
def test_a_made_up_call_where_none_is_needed_gets_words(chat, ollama, written):
    ollama.reply(written, "The tide comes in.")
    assert not any("$" in bubble for bubble in bubbles(chat, "Write me a short poem"))
    assert chat.turns[-1].answer == "The tide comes in."
    assert "format" not in ollama.requests[1].body


def test_only_a_tiny_model_rehearses_after_the_shared_opening(new_chat, ollama):
    told(new_chat(), ollama, "Me diz o preço do Envy")
    larger = ollama.requests[0].messages
    ollama.requests.clear()
    ollama.parameters = 4e8
    told(new_chat(), ollama, "Me diz o preço do Envy")
    tiny = ollama.requests[0].messages
    assert tiny[:-5] + tiny[-1:] == larger
    assert tiny[-4]["content"].startswith("${get_price(")
    assert " custa " in tiny[-2]["content"]


def test_a_value_from_any_column_suggests_its_sheet(new_chat, ollama, tmp_path):
    sheet = tmp_path / "crew.csv"
    sheet.write_text("Name,Section,Shift\nAda Lund,Rigging,Monday\nBo Eriks,Galley,Sunday\n")
    chat = new_chat(*load_tools([sheet]))
    assert told(chat, ollama, "Who belongs to Rigging?").endswith("[call crew]")
    assert told(chat, ollama, "Qual a especialidade da turma Galley?").endswith("[call crew]")
    assert told(chat, ollama, "Will it rain on Monday?").endswith("[call weather]")


def test_with_no_built_in_tool_a_stand_in_is_suggested_and_followed_up(new_chat, ollama):
    @tool
    def get_current_time(zone: str) -> str:
        """Get the current time in a timezone."""
        return f"It is 09:40 in {zone}."

    chat = new_chat(get_current_time, builtin=False)
    ollama.reply("${get_current_time('Oslo')}", "It is 09:40 in Oslo.")
    chat.ask("Que horas são em Oslo?")
    assert ollama.requests[0].last.endswith("[call get_current_time]")
    assert told(chat, ollama, "E em Lima?").endswith("[call get_current_time]")


def test_no_example_comes_between_a_follow_up_and_its_turn(chat, ollama):
    ollama.reply("${calculate('61*17')}", "That is 1037.")
    chat.ask("Multiply 61 by 17")
    told(chat, ollama, "Could you divide that by 4 and then add 19?")
    assert ollama.requests[2].messages[-2]["content"] == "That is 1037."


def test_in_doubt_the_model_chooses_but_may_not_guess(chat, ollama):
    ollama.reply("It is 32 °C in Natal.", "${weather('today')}", "It is 35 °C.")
    shown = bubbles(chat, "Should I bring an umbrella?")
    assert ollama.requests[0].last == "Should I bring an umbrella?"
    assert shown[-1] == "It is 35 °C."
    assert not any("32" in bubble for bubble in shown)
