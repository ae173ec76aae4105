"""A conversation as a JSON file. One that is opened may come from anybody."""

import json
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

from pydantic import BaseModel, ValidationError

from callbacks.engine.model import Message
from callbacks.engine.record import Pass, Turn
from callbacks.engine.text import UserError
from callbacks.saved.experiments import experiments_of
from callbacks.saved.packing import MESSAGE, Entry, Packer, dump

VERSION = 1
MOST_MEGABYTES = 20
MOST_BYTES = MOST_MEGABYTES * 1_000_000
MOST_TURNS = 5_000
# A small file could name one long message many times over.
_MOST_PROMPT_CHARACTERS_IN_TURN = 5_000_000
_MOST_PROMPT_CHARACTERS = 200_000_000
_CHARACTERS_AROUND_MESSAGE = 100
_MOST_STEPS = 500
_LARGEST_FIGURE = 1e9


class Header(BaseModel):
    format: Literal["callback-chat"]
    version: int


class Document(Header):
    turns: list[Entry]
    messages: list[Message]


def to_json(turns: Sequence[Turn]) -> str:
    packer = Packer()
    entries = [packer.pack(turn) for turn in turns]
    messages = [MESSAGE.validate_json(message) for message in packer.messages]
    document = Document(format="callback-chat", version=VERSION, turns=entries, messages=messages)
    return dump(document).decode()


def from_json(data: bytes) -> list[Turn]:
    text = _checked_text(data)
    try:
        document = Document.model_validate_json(text)
        _require(0 < len(document.turns) <= MOST_TURNS, f"turns: 1–{MOST_TURNS}")
        _check_prompt_sizes(document)
        turns = [entry.unpack(document.messages) for entry in document.turns]
        for turn in turns:
            for version in (turn, *experiments_of(turn).values()):
                _check(version)
                _defuse(version)
    except ValidationError as error:
        raise _damaged(".".join(map(str, error.errors()[0]["loc"]))[:100]) from None
    except ValueError:
        raise _damaged("prompts") from None
    return turns


def _checked_text(data: bytes) -> str:
    if len(data) > MOST_BYTES:
        raise UserError(
            f"This file is over the limit of {MOST_MEGABYTES} MB. Choose a shorter conversation.",
            f"Este arquivo passa do limite de {MOST_MEGABYTES} MB. Escolha uma conversa menor.",
        )
    try:
        text = data.decode(json.detect_encoding(data))
        header = Header.model_validate_json(text)
    except ValueError:
        raise UserError(
            "This file is not a conversation, or it was changed or cut short. "
            "Choose a .json file made with Export.",
            "Este arquivo não é uma conversa, ou foi alterado ou cortado. "
            "Escolha um arquivo .json feito com Exportar.",
        ) from None
    if header.version > VERSION:
        raise UserError(
            "This conversation comes from a newer release. Update Callback Chat to open it.",
            "Esta conversa vem de uma versão mais nova. Atualize o Callback Chat para abri-la.",
        )
    return text


def _damaged(place: str) -> UserError:
    return UserError(
        f"This conversation is damaged or too large ({place}). Export it again.",
        f"Esta conversa está danificada ou é grande demais ({place}). Exporte-a de novo.",
    )


def _require(holds: bool, place: str) -> None:
    if not holds:
        raise _damaged(place)


def _check_prompt_sizes(document: Document) -> None:
    sizes = {
        number: len(dump(message)) + _CHARACTERS_AROUND_MESSAGE
        for number, message in enumerate(document.messages)
    }
    totals = [
        sum(sizes.get(number, 0) for prompt in packed.prompts for number in prompt)
        for entry in document.turns
        for packed in (entry, *entry.experiments.values())
    ]
    _require(max(totals) <= _MOST_PROMPT_CHARACTERS_IN_TURN, "prompts")
    _require(sum(totals) <= _MOST_PROMPT_CHARACTERS, "prompts")


def _figures(model_pass: Pass) -> list[float]:
    usage = vars(model_pass.usage).values() if model_pass.usage else ()
    times = (figure for call in model_pass.calls for figure in (call.started, call.seconds))
    return [*usage, *times, model_pass.started, model_pass.seconds]


def _check(turn: Turn) -> None:
    """What the engine guarantees of its own turns, and the page relies on."""
    calls = turn.calls
    _require(len(turn.passes) + len(calls) <= _MOST_STEPS, "passes")
    _require([call.number for call in calls] == list(range(len(calls))), "calls")
    for model_pass in turn.passes:
        ends = [0, *(call.end for call in model_pass.calls if not call.nested)]
        _require(all(before <= after for before, after in pairwise(ends)), "calls")
        _require(all(0 <= call.start <= call.end for call in model_pass.calls), "calls")
    for mark in turn.marks:
        fits = 0 <= mark.start <= mark.end <= len(turn.answer) and 0 <= mark.call < len(calls)
        _require(fits, "marks")
    figures = [turn.seconds, *(figure for p in turn.passes for figure in _figures(p))]
    _require(all(abs(figure) < _LARGEST_FIGURE for figure in figures), "seconds")


def _defuse(turn: Turn) -> None:
    """Nothing in a file is under way, waits for the owner, or counts as approved."""
    if turn.status == "running":
        turn.status = "stopped"
    turn.carried_over = []
    for call in turn.calls:
        call.approved = False
        if call.status in ("running", "awaiting"):
            call.status = "unused"
