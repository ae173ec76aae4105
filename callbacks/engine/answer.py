"""Lets a pass's prose into the chat bubble, as far as it has been checked."""

import re
from collections.abc import Callable

from callbacks.engine.facts import UNIT_LENGTH, Evidence
from callbacks.engine.language import detect
from callbacks.engine.numbers import Number, find_numbers
from callbacks.engine.record import Turn

# A short opening may yet turn out to be scaffolding before a call.
_SHORTEST_SHOWN = 12
_LABEL = re.compile(r"^(?:Result|Resultado|Answer|Resposta|Output|Saída|Error?)\s*:\s*")
_SENTENCE_END = re.compile(r"(?<!\d)[.!?](?=\s)|(?<=\d)[.!?](?=\s+[^\W\d])|\n")
_SHORTEST_LOOP = 30
# Ollama drops the stream, with no word of why, once a token has come 30 times in a row.
_STUCK = re.compile(r"([\w\n])\1{24}$|(\w[^(]{3,18}?)\2{7}$")
_ASKS_FOR_A_LANGUAGE = re.compile(r"(?i)ingl[eê]s|english|portugu|tradu[zç]|translat")


class Answer:
    def __init__(self, evidence: Evidence, needs_source: Callable[[str, Number], bool]) -> None:
        self.text = ""
        self.invented: Number | None = None
        """The first figure that needs a source and has none. Nothing from there on is shown."""
        self._evidence = evidence
        self._needs_source = needs_source
        self._checked = 0
        self._clause_start = 0

    def update(self, prose: str, is_whole: bool) -> None:
        text = _LABEL.sub("", prose, count=1)
        self.text = text
        if self.invented or (len(prose) < _SHORTEST_SHOWN and not is_whole):
            return
        for number in find_numbers(text, self._checked):
            may_grow = not text[number.end :].strip(".,")
            if may_grow and not is_whole:
                self._checked = number.start
                return
            if not self._evidence.supports(text, number, self._clause_start):
                self._checked = number.start
                if len(text) - number.end < UNIT_LENGTH and not is_whole:
                    return
                if self._needs_source(text, number):
                    self.invented = number
                    return
            self._clause_start = number.end
        self._checked = len(text if is_whole else text.rstrip("-−"))

    @property
    def checked(self) -> str:
        return self.text[: self._checked].rstrip()

    @property
    def whole_sentences(self) -> str:
        """The checked text up to its last full stop."""
        ends = [match.end() for match in _SENTENCE_END.finditer(self.text, 0, self._checked + 1)]
        return self.text[: ends[-1]].rstrip() if ends else ""

    @property
    def before_loop(self) -> str | None:
        """The text up to where it began to repeat a sentence, once that has come a third time."""
        if not self.text.endswith((".", "\n")):
            return None
        last = re.split(r"(?<=[.!?\n])\s*(?=\S)", self.text[-400:].rstrip())[-1]
        if len(last) < _SHORTEST_LOOP or self.text.count(last) < 3 or "```" in self.text:
            return None
        return self.checked[: self.text.index(last) + len(last)]


def is_stuck(text: str) -> bool:
    return "```" not in text and bool(_STUCK.search(text[-160:]))


def is_in_wrong_language(text: str, turn: Turn) -> bool:
    is_clear = detect(turn.question, "en") == detect(turn.question, "pt")
    is_free = _ASKS_FOR_A_LANGUAGE.search(turn.question) or "```" in text
    return is_clear and not is_free and detect(text, turn.language, evidence=4) != turn.language
