"""Checks that a call's arguments come from the conversation."""

import re
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler

from callbacks.engine.numbers import values_in
from callbacks.engine.record import Turn
from callbacks.engine.text import fold

_ALIKE = 0.88
# Low enough for a name in the other language, such as Tóquio and Tokyo.
_ALIKE_NAME = 0.68


class Said:
    """What the user and the tools have said so far."""

    def __init__(self, history: Sequence[Turn], turn: Turn) -> None:
        turns = [*history[-8:], turn]
        texts = [
            text for t in turns for text in (t.question, *(c.result[:4000] for c in t.outcomes))
        ]
        self._text = " ".join(texts)
        self._words = set(re.findall(r"\w+", fold(self._text)))
        self._names = {fold(name) for name in re.findall(r"(?<=[\w,] )[A-ZÀ-Ú]\w+", self._text)}
        self.numbers = values_in(self._text)

    def names(self, value: str) -> bool:
        """Whether the conversation has named this, in any spelling."""
        words = re.findall(r"\w+", fold(value))
        initials = "".join(word[0] for word in words if len(word) > 2)
        if len(initials) > 1 and initials in self._words:
            return True
        return any(self._has_word(word) for word in words if len(word) > 2 or len(words) == 1)

    def _has_word(self, word: str) -> bool:
        scorer = JaroWinkler.normalized_similarity
        same_start = [name for name in self._names if name[0] == word[0]]
        return bool(
            process.extractOne(word, self._words, scorer=scorer, score_cutoff=_ALIKE)
            or process.extractOne(word, same_start, scorer=scorer, score_cutoff=_ALIKE_NAME)
        )
