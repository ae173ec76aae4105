"""Checks that a call's arguments come from the conversation."""

import math
import re
from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler

from callbacks.engine.language import frequency
from callbacks.engine.numbers import in_digits, values_in
from callbacks.engine.record import Turn
from callbacks.engine.text import fold
from callbacks.engine.tool import Heard

_ALIKE = 0.88
# Low enough for a name in the other language, such as Tóquio and Tokyo.
_ALIKE_NAME = 0.68
# Words from which a model may rightly derive a figure that nobody wrote in digits.
_IMPLIES_A_NUMBER = re.compile(
    r"half|dozen|twice|double|couple|(?:minute|hour|day|week|month|quarter|year|decade)(?:s|ly)?"
    r"|daily|annual(?:ly)?|mei[oa]|metade|duzia|dobro|casal|(?:minuto|hora|dia|semana|ano|decada)s?"
    r"|mes(?:es)?|mensal|anual"
)
# A word as common as the "São" of São Paulo names nothing by itself.
_EVERYDAY_WORD = 5e-4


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
        latest = next((t.outcomes for t in reversed(turns[-2:]) if t.outcomes), [])
        results = " ".join(call.result[:4000] for call in latest if call.status == "done")
        self.heard = Heard(turn.question, turn.language, results)
        self.numbers = values_in(self._text) | values_in(in_digits(self._text))

    def names(self, value: str) -> bool:
        """Whether the conversation has named this, in any spelling."""
        words = re.findall(r"\w+", fold(value))
        initials = "".join(word[0] for word in words if len(word) > 2)
        if len(initials) > 1 and initials in self._words:
            return True
        telling = [
            fold(word)
            for word in re.findall(r"\w{3,}", value.lower())
            if frequency(word) < _EVERYDAY_WORD
        ]
        return any(map(self._has_word, telling)) if telling else all(map(self._has_word, words))

    def may_imply(self, number: float) -> bool:
        """Whether it was said, perhaps as a percentage or in millions, or may follow from words."""
        scales = [math.log10(abs(number / said)) for said in self.numbers if said and number]
        is_said = number in (0, 1) or any(abs(scale - round(scale)) < 1e-6 for scale in scales)
        return is_said or any(map(_IMPLIES_A_NUMBER.fullmatch, self._words))

    def _has_word(self, word: str) -> bool:
        scorer = JaroWinkler.normalized_similarity
        same_start = [name for name in self._names if name[0] == word[0]]
        return bool(
            process.extractOne(word, self._words, scorer=scorer, score_cutoff=_ALIKE)
            or process.extractOne(word, same_start, scorer=scorer, score_cutoff=_ALIKE_NAME)
        )
