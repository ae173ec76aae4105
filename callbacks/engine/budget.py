"""Estimates tokens and cuts text to fit."""

import re
from collections.abc import Iterable
from itertools import islice

from callbacks.engine.model import Message

# Small vocabularies spend a token on each digit, sign and accented letter.
_TOKEN = re.compile(r"[A-Za-z]{1,4}|\n|\S")
_PER_MESSAGE = 5


def estimate(text: str) -> int:
    return len(_TOKEN.findall(text))


def cost(messages: Iterable[Message]) -> int:
    return sum(estimate(message.content) + _PER_MESSAGE for message in messages)


def head(text: str, tokens: int) -> str:
    """As much of the text's start as fits."""
    first_too_many = next(islice(_TOKEN.finditer(text), max(tokens, 0), None), None)
    return text[: first_too_many.start()] if first_too_many else text
