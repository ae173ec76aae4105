"""Checks a call against the conversation before it runs."""

from collections.abc import Sequence
from dataclasses import dataclass

from callbacks.engine.grounding import Said
from callbacks.engine.mending import Mender
from callbacks.engine.numbers import find_numbers, parse_argument
from callbacks.engine.record import Call, Pass, Turn
from callbacks.engine.router import Route
from callbacks.engine.text import UserError, fold
from callbacks.engine.tool import Arguments, Tool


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
        if tool.is_taught and self._is_afterthought(tool, call, said):
            raise SetAsideError(
                "Not run: nobody asked about this.", "Não executada: ninguém perguntou isso."
            )
        if self._guesses_an_input(call, said):
            raise SetAsideError(
                "Not run: it holds a figure that the model made up in place of asking a tool.",
                "Não executada: tem um valor que o modelo inventou em vez de consultar.",
            )
        mender = Mender(tool, self.turn, said, model_pass)
        is_doubtful = self.route.is_loose and tool in self.route.likely and not tool.needs_approval
        if is_doubtful and (names := ", ".join(mender.made_up(call.arguments))):
            raise SetAsideError(
                f"Not run: nobody gave a value for {names}.",
                f"Não executada: ninguém informou {names}.",
            )
        return mender.mended(call.arguments, self.route.follows)

    def _is_afterthought(self, tool: Tool, call: Call, said: Said) -> bool:
        """A call beyond those expected, which nothing that was said asks for."""
        likely = [tool.name for tool in self.route.likely]
        made = [earlier.name for earlier in self.turn.calls[: call.number]]
        is_beyond = made.count(call.name) >= likely.count(call.name) and set(likely) <= set(made)
        if not (likely and is_beyond):
            return False
        texts = [v for v in call.arguments.values() if isinstance(v, str) and v.isalpha()]
        if texts and not any(map(said.names, texts)):
            return True
        written = " ".join(map(str, call.arguments.values()))
        figure = parse_argument(written, self.turn.language)
        if figure is not None and any(c.figure == figure for c in self.turn.outcomes):
            return True
        if tool.name in likely:
            return False
        if tool.names_in:
            return bool(find_numbers(written)) and not tool.names_in(written)
        # Once the results are in, only a step that builds on one of them can be wanted.
        has_results = any(call not in p.calls for p in self.turn.passes_with_outcomes)
        quotes_one = bool(written) and fold(written) in fold(said.heard.results)
        return self.route.is_sure and has_results and not (quotes_one or find_numbers(written))

    def _guesses_an_input(self, call: Call, said: Said) -> bool:
        """A calculation on a figure that another tool should have given."""
        route = self.route
        is_early = route.is_nested and call.name == route.likely[0].name and not self.turn.outcomes
        numbers = find_numbers(" ".join(map(str, call.arguments.values())))
        return is_early and any(number.readings.isdisjoint(said.numbers) for number in numbers)
