"""What an experiment accepts from a browser, and what it asks the model."""

import pytest

from callbacks.engine.text import UserError
from callbacks.web.poking.experiment import Experiment, checked_edit


@pytest.mark.parametrize(
    ("call", "text", "message"),
    [
        ("1", "R$ 9", "no longer"),
        ("-1", "R$ 9", "no longer"),
        ("0", "  ", "First change"),
        ("0", "9" * 6000, "the limit is"),
    ],
    ids=["unknown", "negative", "empty", "long"],
)
def test_a_bad_edit_is_refused(chat, call, text, message):
    with pytest.raises(UserError, match=message):
        checked_edit(chat.turns[0], call, text)


def test_what_if_says_when_its_tool_is_off(chat):
    experiment = Experiment(chat.turns[:1], checked_edit(chat.turns[0], "0", "R$ 9"))
    chat.tools = [tool for tool in chat.tools if tool.name != "get_price"]
    with pytest.raises(UserError, match="get_price"):
        list(experiment.start(chat))
    assert experiment.outcome is None


def test_without_tools_the_model_sees_earlier_answers_but_no_calls(chat, ollama):
    turns, experiment = chat.turns, Experiment(chat.turns[:])
    ollama.reply("Por nada.")
    list(experiment.start(chat))
    assert experiment.outcome.answer == "Por nada."
    prompt = ollama.requests[-1].prompt
    assert "O Kindle custa" in prompt and "get_price" not in prompt
    assert [turn.answer for turn in turns] == ["O Kindle custa R$ 649,00.", "De nada."]
