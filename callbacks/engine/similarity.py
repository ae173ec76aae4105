"""How close a question is to each tool, by the letter runs that they share."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from callbacks.engine.text import fold

_RUN_LENGTH = 4


@lru_cache(maxsize=4096)
def _runs(text: str) -> frozenset[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)
    words = re.findall(r"[^\W\d_]+|0|[%*+/^]", re.sub(r"\d+", "0", fold(spaced)))
    padded = [f" {word} " for word in words]
    return frozenset(
        word[start : start + _RUN_LENGTH]
        for word in padded
        for start in range(max(1, len(word) - _RUN_LENGTH + 1))
    )


class Index:
    """Cosine similarity over a fixed set of texts, where rare runs weigh more."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._documents = [_runs(text) for text in texts]
        counts = Counter(run for document in self._documents for run in document)
        self._unseen_weight = math.log(len(texts) + 2) ** 2
        self._weights = {run: math.log(1 + len(texts) / n) ** 2 for run, n in counts.items()}
        self._norms = [self._norm(document) for document in self._documents]

    def scores(self, question: str) -> list[float]:
        runs = _runs(question[:2000])
        norm = self._norm(runs)
        return [
            sum(self._weights[run] for run in runs & document) / (norm * document_norm)
            for document, document_norm in zip(self._documents, self._norms, strict=True)
        ]

    def _norm(self, runs: frozenset[str]) -> float:
        return math.sqrt(sum(self._weights.get(run, self._unseen_weight) for run in runs)) or 1
