"""Checks a call against the conversation before it runs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz import fuzz, process

from callbacks.engine.grounding import Said
from callbacks.engine.numbers import find_numbers
from callbacks.engine.record import Call, Pass, Turn
from callbacks.engine.router import Route
from callbacks.engine.text import UserError, fold
from callbacks.engine.tool import FROM_USER, Arguments, Tool


class SetAsideError(UserError):
    """The call is well formed, but should not run."""


@dataclass(frozen=True)
class Review:
    history: Sequence[Turn]
    turn: Turn
    route: Route
    max_rounds: int

    def arguments(self, tool: Tool, call: Call, model_pass: Pass) -> Arguments:
        """The arguments to run with, each change noted on the pass."""
        rounds = sum(p is not model_pass for p in self.turn.passes_with_outcomes)
        if rounds >= self.max_rounds:
            raise SetAsideError(
                f"Not run: a turn has at most {self.max_rounds} rounds of calls.",
                f"Não executada: um turno tem no máximo {self.max_rounds} rodadas.",
            )
        said = Said(self.history, self.turn)
        if self._is_afterthought(tool, call, said) and tool.is_taught:
            raise SetAsideError(
                "Not run: nobody asked about this.", "Não executada: ninguém perguntou isso."
            )
        if self._guesses_an_input(call, said):
            raise SetAsideError(
                "Not run: it holds a figure that the model made up in place of asking a tool.",
                "Não executada: tem um valor que o modelo inventou em vez de consultar.",
            )
        kept = dict(call.arguments)
        for name, value in call.arguments.items():
            parameter = tool.parameters.get("properties", {}).get(name)
            if not (value and isinstance(value, str) and isinstance(parameter, dict)):
                continue
            if parameter.get(FROM_USER) and not said.names(value):
                del kept[name]
                model_pass.note_repair(
                    f"Nobody named {value!r}, so it was left out of {tool.name}.",
                    f"Ninguém mencionou {value!r}, então isso ficou fora de {tool.name}.",
                )
            elif len(kept) == 1 and (asked := self._name_as_asked(tool, value, said)):
                kept[name] = asked
                model_pass.note_repair(
                    f"The model wrote {value!r}, but the question says {asked!r}.",
                    f"O modelo escreveu {value!r}, mas a pergunta diz {asked!r}.",
                )
        return kept

    def _is_afterthought(self, tool: Tool, call: Call, said: Said) -> bool:
        """A call beyond those expected, about something that nobody has named."""
        likely = [tool.name for tool in self.route.likely]
        made = [earlier.name for earlier in self.turn.calls[: call.number]]
        texts = [v for v in call.arguments.values() if isinstance(v, str) and v.isalpha()]
        is_beyond = made.count(call.name) >= likely.count(call.name) and set(likely) <= set(made)
        written = " ".join(map(str, call.arguments.values()))
        is_a_stray_figure = bool(
            tool.name not in likely
            and tool.names_in
            and find_numbers(written)
            and not tool.names_in(written)
        )
        is_unnamed = bool(texts) and not any(map(said.names, texts))
        return bool(likely) and is_beyond and (is_unnamed or is_a_stray_figure)

    def _guesses_an_input(self, call: Call, said: Said) -> bool:
        """A calculation on a figure that another tool should have given."""
        route = self.route
        is_early = route.is_nested and call.name == route.likely[0].name and not self.turn.outcomes
        numbers = find_numbers(" ".join(map(str, call.arguments.values())))
        return is_early and any(number.readings.isdisjoint(said.numbers) for number in numbers)

    def _name_as_asked(self, tool: Tool, value: str, said: Said) -> str | None:
        """The name in the question that the model garbled or embroidered, if it did."""
        if not tool.names_in or all(map(said.names, re.findall(r"\w+", value))):
            return None
        names = tool.names_in(self.turn.question)
        match = process.extractOne(
            value, names, scorer=fuzz.WRatio, processor=fold, score_cutoff=70
        )
        return match[0] if match else None
