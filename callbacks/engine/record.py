"""Everything that happened in a turn. The engine fills it in while the turn runs."""

import re
from typing import Literal

from pydantic import BaseModel

from callbacks.engine.model import Message, Usage
from callbacks.engine.text import Language, Text
from callbacks.engine.tool import Arguments


class Call(BaseModel):
    number: int
    """Its place among the turn's calls, from 0."""
    name: str
    arguments: Arguments = {}
    start: int = 0
    end: int = 0
    """Where its placeholder stands in the text of its pass."""
    nested: bool = False
    """Whether it stands inside another placeholder."""
    status: Literal["awaiting", "running", "done", "failed", "denied", "invalid", "unused"] = (
        "running"
    )
    """`awaiting` waits for approval. The last three never ran; `unused` was set aside."""
    result: str = ""
    """The tool's text, or why there is none."""
    value: float | str | None = None
    preview: str = ""
    credit: str = ""
    sample: bool = False
    offline: bool = False
    private: bool = False
    edited: bool = False
    approved: bool = False
    repeated: bool = False
    """Whether it only reused the result of the same call earlier in the turn."""
    started: float = 0
    """Seconds since the turn began."""
    seconds: float = 0

    @property
    def is_outcome(self) -> bool:
        """Whether the model is told about it: it ran or was denied."""
        return self.status in ("done", "failed", "denied") and not self.repeated

    @property
    def figure(self) -> float | None:
        """Its value, where that is a number."""
        if isinstance(self.value, str):
            return float(self.value) if re.fullmatch(r"-?\d+\.\d+", self.value) else None
        return self.value


class Note(BaseModel):
    kind: Literal["repair", "cut"]
    text: Text


class Pass(BaseModel):
    """One model call."""

    kind: Literal["first", "answer", "repair"]
    messages: list[Message] = []
    text: str = ""
    """Exactly what the model wrote, less its thinking."""
    thinking: str = ""
    calls: list[Call] = []
    notes: list[Note] = []
    usage: Usage | None = None
    """None while it runs and when it was cut off."""
    started: float = 0
    seconds: float = 0

    def note_repair(self, en: str, pt: str) -> None:
        self.notes.append(Note(kind="repair", text=Text(en, pt)))

    def pieces(self) -> list[str | Call]:
        """The text in order, with each outermost placeholder as its call."""
        pieces: list[str | Call] = []
        position = 0
        for call in self.calls:
            if not call.nested:
                pieces += [self.text[position : call.start], call]
                position = call.end
        return [piece for piece in [*pieces, self.text[position:]] if piece != ""]

    @property
    def substituted(self) -> str:
        return "".join(p if isinstance(p, str) else p.result for p in self.pieces())


class Mark(BaseModel):
    """A stretch of the answer that came from a call."""

    start: int
    end: int
    call: int


class Turn(BaseModel):
    question: str
    language: Language = "en"
    passes: list[Pass] = []
    answer: str = ""
    """Checked text only: safe to show at any moment."""
    marks: list[Mark] = []
    fixed_wording: bool = False
    """Whether the tools' own words stand in the answer in place of the model's."""
    status: Literal["running", "done", "stopped", "failed"] = "running"
    error: Text | None = None
    needs_home_city: bool = False
    carried_over: list[Call] = []
    """Approved actions of earlier tries at this question, which must not run again."""
    seconds: float = 0

    @property
    def calls(self) -> list[Call]:
        return [call for model_pass in self.passes for call in model_pass.calls]

    @property
    def outcomes(self) -> list[Call]:
        return [call for call in self.calls if call.is_outcome]

    @property
    def calls_run(self) -> list[Call]:
        return [call for call in self.outcomes if call.status != "denied"]

    @property
    def rounds(self) -> list[Pass]:
        """The passes before the answer: the first, and each that held a call or was a repair."""
        return [p for p in self.passes if p.kind != "answer" or p.calls]

    @property
    def passes_with_outcomes(self) -> list[Pass]:
        return [p for p in self.passes if any(call.is_outcome for call in p.calls)]

    @property
    def first_pass(self) -> str:
        return "\n".join(model_pass.text for model_pass in self.rounds)

    @property
    def substituted(self) -> str:
        return "\n".join(model_pass.substituted for model_pass in self.rounds)
