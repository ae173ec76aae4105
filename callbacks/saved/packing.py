"""Turns as they are stored. Passes repeat most of their messages, so each is written once."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import is_dataclass

from pydantic import BaseModel, TypeAdapter

from callbacks.engine.model import Message
from callbacks.engine.record import Turn
from callbacks.saved.experiments import Kind, experiments_of, with_experiments

MESSAGE = TypeAdapter(Message)


def dump(record: BaseModel | Message) -> bytes:
    """As JSON. Pydantic's own would fail on half an emoji, and so keep a whole chat unsaved."""
    text = json.dumps(record, ensure_ascii=False, separators=(",", ":"), default=_fields)
    return text.encode(errors="replace")


def _fields(value: object) -> object:
    return vars(value) if isinstance(value, BaseModel) or is_dataclass(value) else str(value)


class PackedTurn(BaseModel):
    turn: Turn
    """Its passes have no messages."""
    prompts: list[list[int]]
    """The messages of each pass, by their place in the conversation's list."""

    def unpack(self, messages: Sequence[Message]) -> Turn:
        """Raises `ValueError` if the prompts do not fit the passes or messages."""
        for model_pass, prompt in zip(self.turn.passes, self.prompts, strict=True):
            if not all(0 <= number < len(messages) for number in prompt):
                raise ValueError("a prompt names a message that is missing")
            model_pass.messages = [messages[number] for number in prompt]
        return self.turn


class Entry(PackedTurn):
    experiments: dict[Kind, PackedTurn] = {}

    def unpack(self, messages: Sequence[Message]) -> Turn:
        others = {kind: packed.unpack(messages) for kind, packed in self.experiments.items()}
        return with_experiments(super().unpack(messages), others)


class Packer:
    """Packs the turns of one conversation."""

    def __init__(self, messages: Iterable[bytes] = ()) -> None:
        self._numbers = {message: number for number, message in enumerate(messages)}

    @property
    def messages(self) -> list[bytes]:
        """Each as JSON, in the order of their numbers."""
        return list(self._numbers)

    def pack(self, turn: Turn) -> Entry:
        others = {kind: self._pack(other) for kind, other in experiments_of(turn).items()}
        return Entry(**dict(self._pack(turn)), experiments=others)

    def _pack(self, turn: Turn) -> PackedTurn:
        passes = [model_pass.model_copy(update={"messages": []}) for model_pass in turn.passes]
        prompts = [list(map(self._number, model_pass.messages)) for model_pass in turn.passes]
        bare = Turn.model_validate(dict(turn) | {"passes": passes})
        return PackedTurn(turn=bare, prompts=prompts)

    def _number(self, message: Message) -> int:
        return self._numbers.setdefault(dump(message), len(self._numbers))
