"""What only a real Ollama can confirm."""

import json

import pytest

from callbacks import Options, builtin_tools
from callbacks.engine.chat import Chat
from callbacks.engine.model import Message, PromptTooLongError, Request


@pytest.fixture
def chat(real_model):
    return Chat(real_model, builtin_tools(), Options(sample_data=True))


def test_the_schema_and_the_counts_arrive(real_model):
    question = [Message("user", "Name a colour.")]
    schema = {"type": "string", "enum": ["ochre", "teal"]}
    chunks = list(real_model.stream(Request(question, 20, schema=schema, think=True)))
    assert json.loads("".join(chunk.text for chunk in chunks)) in schema["enum"]
    assert chunks[-1].usage.prompt_tokens > 4


def test_a_prompt_past_the_context_is_refused(real_model):
    with pytest.raises(PromptTooLongError):
        list(
            real_model.stream(
                Request([Message("user", "word " * 2 * real_model.context_tokens)], 5)
            )
        )


def test_a_price_comes_from_the_catalogue(chat):
    turn = chat.ask("How much is the ThinkPad?")
    assert [call.name for call in turn.calls_run] == ["get_price"]
    assert "5999" in turn.answer.replace(",", "")


def test_the_weather_is_substituted(chat):
    turn = chat.ask("Qual é a temperatura hoje em Recife?")
    assert "${weather(" in turn.first_pass
    assert "35 °C" in turn.substituted
    assert "35" in turn.answer


def test_a_greeting_calls_nothing(chat):
    turn = chat.ask("hi")
    assert (turn.status, turn.calls_run) == ("done", [])
    assert turn.answer
