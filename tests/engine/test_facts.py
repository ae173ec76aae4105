"""No figure in an answer is the model's invention."""

import pytest

from callbacks import tool
from tests.engine.helpers import bubbles, notes, ran
from tests.support.stand_ins import StandIns


def marked(turn):
    return [turn.answer[mark.start : mark.end] for mark in turn.marks]


def test_a_miscopied_figure_never_shows(chat, ollama):
    ollama.reply("${get_price('ThinkPad')}", list("The ThinkPad costs R$ 5990, a fair price."))
    shown = bubbles(chat, "How much is the ThinkPad?")
    turn = chat.turns[-1]
    assert not any("599" in bubble for bubble in shown)
    assert marked(turn) == ["5,999"]
    assert "wrote 5990" in notes(turn)


def test_a_price_stated_without_a_call_is_looked_up(chat, ollama):
    ollama.reply("The XPS costs R$ 2700.", "${get_price('XPS')}", "The XPS costs R$ 11,299.")
    shown = bubbles(chat, "How much is the XPS?")
    assert not any("27" in bubble for bubble in shown)
    assert shown[-1] == "The XPS costs R$ 11,299."
    assert "without the tool" in notes(chat.turns[-1])


def test_a_model_that_insists_on_its_price_is_not_believed(chat, ollama):
    ollama.respond = lambda request: "The XPS costs R$ 2700."
    assert not any("27" in bubble for bubble in bubbles(chat, "How much is the XPS?"))


def test_one_products_price_is_not_said_of_another(chat, ollama):
    ollama.reply(
        "${get_price('XPS')} ${get_price('Envy')}", "The XPS is R$ 6,899 and the Envy R$ 11,299."
    )
    answer = chat.ask("Prices of the XPS and the Envy").answer
    assert answer == "The XPS costs R$ 11,299. The Envy costs R$ 6,899."


def test_an_earlier_price_is_not_said_of_a_new_product(chat, ollama):
    ollama.reply("${get_price('XPS')}", "It is R$ 11,299.", "The Envy costs R$ 11,299.")
    ollama.reply("${get_price('Envy')}", "The Envy costs R$ 6,899.")
    chat.ask("How much is the XPS?")
    assert chat.ask("And the Envy?").answer == "The Envy costs R$ 6,899."


def test_advice_stays_the_models_and_loses_only_an_unsupported_sentence(chat, ollama):
    ollama.reply("${weather('today')}", "It is 35 °C, so wear linen. Tonight it drops to 12 °C.")
    turn = chat.ask("Is it shirt weather?")
    assert (turn.answer, turn.fixed_wording) == ("It is 35 °C, so wear linen.", False)


def test_a_result_that_the_model_leaves_out_is_put_first(chat, ollama):
    ollama.reply("${weather('today')}", "Wear linen.")
    turn = chat.ask("Is it shirt weather?")
    assert (turn.answer, turn.fixed_wording) == ("It is 35 °C today. Wear linen.", True)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("When did the war end?", "It ended in 1945."),
        ("Give me tips for sleeping", "1. Rest.\n2. Keep 8 hours free."),
        ("Why does water boil?", "At 100 °C its vapour pressure matches the air's."),
        ("I paid R$ 80 for lunch yesterday", "R$ 80 is a lot for lunch."),
    ],
)
def test_figures_that_no_tool_has_are_left_alone(chat, ollama, question, answer):
    ollama.reply(answer)
    assert chat.ask(question).answer == answer


@pytest.mark.parametrize("written", ["${weather('today', 'Paris')}", "${weather('Paris')}"])
def test_a_city_that_nobody_named_is_not_used(new_chat, ollama, monkeypatch, written):
    ollama.reply(written, written, "Hm.")
    with StandIns() as web:
        for name, value in web.environment.items():
            monkeypatch.setenv(name, value)
        turn = new_chat(sample_data=False).ask("How is the weather today?")
        assert (turn.needs_home_city, turn.answer) == (True, "Which city are you in?")
        turn = new_chat(sample_data=False, home_city="Recife").ask("How is the weather today?")
        assert "Recife" in turn.substituted


def test_a_city_named_in_the_other_language_is_kept(chat, ollama):
    ollama.reply("${current_time('Tokyo')}", "Hm.")
    assert ran(chat.ask("Hora de Tóquio")) == [("current_time", {"city": "Tokyo"})]


def test_an_answer_in_the_wrong_language_is_asked_for_again(chat, ollama):
    ollama.reply("I am very well, thank you.", "Estou muito bem.")
    turn = chat.ask("Como você está?")
    assert turn.answer == "Estou muito bem."
    assert "language" in notes(turn)


def test_a_made_up_price_is_not_laundered_through_a_calculation(chat, ollama):
    ollama.reply("${calculate('9*700')}", "${get_price('Kindle')}", "${calculate('9*649')}")
    ollama.reply("That is R$ 5841.")
    turn = chat.ask("Nine Kindles would cost what in all?")
    assert ran(turn) == [("get_price", {"item": "Kindle"}), ("calculate", {"expression": "9*649"})]
    assert turn.answer == "That is R$ 5841."


@pytest.mark.parametrize(
    ("second_try", "answer"),
    [
        ("The next ferry leaves at 14:20.", "The next ferry leaves at 14:20."),
        ("When is the next ferry?", '{"leaves": "14:20"}'),
    ],
)
def test_an_answer_that_ignores_raw_data_is_asked_for_again(new_chat, ollama, second_try, answer):
    @tool
    def next_ferry():
        """Say when the next ferry leaves."""
        return '{"leaves": "14:20"}'

    ollama.reply("${next_ferry()}", "Ferries run on weekdays.", second_try)
    turn = new_chat(next_ferry).ask("When is the next ferry?")
    assert turn.answer == answer
    assert "left the result out" in notes(turn)


def test_a_step_is_not_given_as_the_result(chat, ollama):
    ollama.reply("${calculate(get_price('XPS')/10)}", "That makes R$ 11,299.")
    answer = chat.ask("What is each of 10 payments for the XPS?").answer
    assert answer == "The XPS costs R$ 11,299. 11299/10 = 1129.9"


@pytest.mark.parametrize(("asked", "passes"), [("time", 3), ("day", 2)])
def test_the_day_does_not_answer_for_the_time(new_chat, ollama, asked, passes):
    @tool
    def harbour_clock() -> dict:
        """Give the day and time at the harbour."""
        return {"datetime": "2021-05-07T09:40:00+02:00", "day": "Friday", "zone": "UTC plus Two"}

    ollama.reply("${harbour_clock()}", "It is Friday.", "It is 09:40.")
    turn = new_chat(harbour_clock, builtin=False).ask(f"Which {asked} has the harbour?")
    assert len(turn.passes) == passes


def test_a_follow_up_that_looks_like_talk_gets_no_made_up_figure(chat, ollama):
    ollama.reply("${weather('today', 'Oslo')}", "It is 35 °C in Oslo.", "Lima has 41 °C today.")
    ollama.reply("${weather('today', 'Lima')}", "It is 35 °C in Lima.")
    chat.ask("Is it cold in Oslo?")
    shown = bubbles(chat, "I keep wondering about Lima")
    assert not any("41" in bubble for bubble in shown)
    assert shown[-1] == "It is 35 °C in Lima."


def test_a_made_up_call_is_not_followed_by_a_made_up_price(chat, ollama):
    ollama.reply("${joke_value()}")
    ollama.respond = lambda request: "That joke is worth 375 dollars."
    assert not any("375" in bubble for bubble in bubbles(chat, "Tell me something funny"))
