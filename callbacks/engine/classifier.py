"""Learns from labelled questions which labels a new one deserves: ridge regression on n-grams."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from callbacks.engine.text import fold

NAMED = "@"
"""Stands for a name that a tool knows."""

_NUMBER = "0"
_SMOOTHING = 1.5
# Whether names and numbers are present tells more than their frequency suggests.
_SHAPE_WEIGHT = 4


def _features(text: str) -> set[str]:
    plain = re.sub(r"\d[\d.,]*", _NUMBER, fold(text[:2000]))
    words = re.findall(r"[^\W\d_]+|[0@%*+/^°$]", plain)
    shapes = [shape for shape in (NAMED, _NUMBER) if shape in words]
    return {
        *(f" {w} "[i : i + n] for w in words for n in (3, 4) for i in range(len(w) + 3 - n)),
        *(f"word {word}" for word in words),
        *(f"pair {a} {b}" for a, b in pairwise(["start", *words, "end"])),
        *(f"shape {shape} {min(words.count(shape), 2)}" for shape in shapes),
        *(f"shape {shape}" for shape in shapes),
        f"shape all {shapes}",
    }


class Classifier:
    def __init__(self, examples: Sequence[tuple[str, Collection[str]]]) -> None:
        self._labels = sorted({label for _, labels in examples for label in labels})
        features = [_features(question) for question, _ in examples]
        counts = Counter(feature for found in features for feature in found)
        kept = sorted(feature for feature, count in counts.items() if count > 1)
        self._columns = {feature: column for column, feature in enumerate(kept)}
        self._importance = np.log([len(examples) / counts[feature] for feature in kept])
        self._importance[[feature.startswith("shape ") for feature in kept]] *= _SHAPE_WEIGHT

        rows = np.zeros((len(examples), len(kept)), np.float32)
        for row, found in zip(rows, features, strict=True):
            columns, values = self._vector(found)
            row[columns] = values
        targets = np.array(
            [[x in labels for x in self._labels] for _, labels in examples], np.float32
        )
        kernel = rows @ rows.T + _SMOOTHING * np.eye(len(rows), dtype=np.float32)
        self._weights = rows.T @ np.linalg.solve(kernel, targets)

    def scores(self, question: str) -> dict[str, float]:
        """About 1 for a label that surely applies, about 0 for one that does not."""
        columns, values = self._vector(_features(question))
        return dict(zip(self._labels, (values @ self._weights[columns]).tolist(), strict=True))

    def _vector(self, features: set[str]) -> tuple[list[int], NDArray[np.float64]]:
        columns = sorted(self._columns[f] for f in features if f in self._columns)
        values = self._importance[columns]
        return columns, values / (np.linalg.norm(values) or 1)
