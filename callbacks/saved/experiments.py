"""Other answers to a turn's question. They stay with the turn, outside the history."""

from typing import Literal

from callbacks.engine.record import Turn

Kind = Literal["what-if", "without-tools"]


class PokedTurn(Turn):
    experiments: dict[Kind, Turn]
    """The latest of each kind."""


def experiments_of(turn: Turn) -> dict[Kind, Turn]:
    return turn.experiments if isinstance(turn, PokedTurn) else {}


def with_experiments(turn: Turn, experiments: dict[Kind, Turn]) -> PokedTurn:
    return PokedTurn.model_validate(
        dict(turn) | {"experiments": experiments_of(turn) | experiments}
    )
