"""Reads one pass as it streams: starts its calls, and keeps its prose apart."""

import json
import re
from collections.abc import Iterator, Sequence

from callbacks.engine import drafts
from callbacks.engine.drafts import Draft
from callbacks.engine.model import Chunk
from callbacks.engine.record import Pass
from callbacks.engine.runner import MOST_CALLS, Runner
from callbacks.engine.scanner import Piece, Scanner
from callbacks.engine.text import UserError

# After this many characters with no new placeholder, the model is only making up the result.
_LONGEST_TAIL = 120


class Reader:
    def __init__(self, model_pass: Pass, runner: Runner, quotable: Sequence[str]) -> None:
        """A placeholder that is copied from one of the `quotable` texts stays text."""
        self.model_pass = model_pass
        self.prose = ""
        """The text before the first call."""
        self._runner = runner
        self._scanner = Scanner(runner.toolbox.by_name)
        self._quotable = quotable
        self._settled = ""
        self._tail = 0

    @property
    def has_read_enough(self) -> bool:
        calls = self.model_pass.calls
        is_looping = len(calls) > MOST_CALLS or sum(call.repeated for call in calls) > 1
        return is_looping or self._tail > _LONGEST_TAIL

    def feed(self, chunk: Chunk) -> None:
        self.model_pass.thinking += chunk.thinking
        native = "".join(
            "<tool_call>"
            + json.dumps({"name": call.name, "arguments": call.arguments}, ensure_ascii=False)
            + "</tool_call>"
            for call in chunk.calls
        )
        self._take(self._scanner.feed(chunk.text + native))

    def close(self) -> None:
        if not self.has_read_enough:
            self._take(self._scanner.close())

    def _take(self, pieces: list[Piece]) -> None:
        for piece in pieces:
            if piece.kind == "thinking":
                self.model_pass.thinking += piece.text
                continue
            start = len(self._settled)
            self._settled += piece.text
            if piece.kind == "placeholder" and self._start_calls(piece.text, start):
                self._tail = 0
            elif self.model_pass.calls:
                self._tail += len(piece.text)
            else:
                self.prose = (self.prose + piece.text).lstrip()
        self.model_pass.text = self._settled + self._scanner.held

    def _start_calls(self, placeholder: str, start: int) -> bool:
        runner, end = self._runner, start + len(placeholder)
        in_code = len(re.findall("`+", self._settled[:start])) % 2 == 1
        try:
            found = drafts.parse(placeholder, runner.toolbox.has)
        except UserError as error:
            if (in_code and placeholder.startswith("$")) or any(
                placeholder in q for q in self._quotable
            ):
                return False
            name = re.search(r"[^\W\d][\w.]*(?= ?\()", placeholder)
            call = runner.record(name[0] if name else "?", self.model_pass, start, end)
            call.status, call.result = "invalid", error.text.of(runner.turn.language)
            return True
        quoted = [_essence(draft) for draft in self._quoted()]
        found = [
            draft
            for draft in found
            if _essence(draft) not in quoted and (runner.toolbox.has(draft.name) or not in_code)
        ]
        for draft in found:
            runner.add(draft, self.model_pass, start, end)
            start = end
        return bool(found)

    def _quoted(self) -> Iterator[Draft]:
        toolbox = self._runner.toolbox
        for text in self._quotable:
            scanner = Scanner(toolbox.by_name)
            # Neither a leading call nor a think tag means anything in a quoted text.
            pieces = scanner.feed(". " + text.replace("<think>", "")) + scanner.close()
            for piece in pieces:
                try:
                    if piece.kind == "placeholder":
                        for draft in drafts.parse(piece.text, toolbox.has):
                            tool = toolbox.find(draft.name)
                            yield draft
                            if tool:
                                yield Draft(tool.name, draft.arguments)
                except UserError:
                    continue


def _essence(draft: Draft) -> tuple[str, list[str]]:
    """What stays the same when a call is copied with other quotes or keywords."""
    return draft.name, sorted(str(argument.value) for argument in draft.arguments)
