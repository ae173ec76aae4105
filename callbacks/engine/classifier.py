"""Learns from labelled questions which labels a new one deserves: ridge regression on n-grams."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from callbacks.engine.numbers import in_digits
from callbacks.engine.text import fold

NAMED = "@"
"""Stands for a name that a tool knows."""

_NUMBER = "0"
_SMOOTHING = 0.6
# Whether names and numbers are present tells more than their frequency suggests.
_SHAPE_WEIGHT = 2
_STEPS = 16

Vector = NDArray[np.float64]


def _features(text: str) -> set[str]:
    plain = re.sub(r"\d[\d.,]*", _NUMBER, fold(in_digits(text[:2000])))
    words = re.findall(r"[^\W\d_]+|[0@%*+/^°$]", plain)
    shapes = [shape for shape in (NAMED, _NUMBER) if shape in words]
    clauses = re.split(r"(?<=[.?!,])\s+", plain.strip())
    request = ([clause for clause in clauses if "?" in clause] or clauses)[-1]
    return {
        *(f" {w} "[i : i + n] for w in words for n in (3, 4) for i in range(len(w) + 3 - n)),
        *(f"word {word}" for word in words),
        *(f"pair {a} {b}" for a, b in pairwise(["start", *words, "end"])),
        *(f"shape {shape} {min(words.count(shape), 2)}" for shape in shapes),
        *(f"shape {shape}" for shape in shapes),
        *(f"request {word}" for word in re.findall(r"\w+|@", request)),
        *(["shape proper name"] if re.search(r"\w [A-Z][a-zà-ú]", text) else []),
        f"shape all {shapes}",
        f"shape length {min(len(text.split()) // 4, 4)}",
    }


class _SparseRows:
    def __init__(self, rows: Sequence[tuple[list[int], Vector]], width: int) -> None:
        self._rows = np.repeat(np.arange(len(rows)), [len(columns) for columns, _ in rows])
        self._columns = np.array([column for columns, _ in rows for column in columns])
        self._values = np.concatenate([values for _, values in rows])
        self._width = width

    def fit(self, target: Vector) -> Vector:
        """Column weights, by conjugate gradients: a dense solve takes seconds and 100 MB."""
        solution, error, direction = np.zeros_like(target), target, target
        for _ in range(_STEPS):
            image = self._times(self._transposed_times(direction)) + _SMOOTHING * direction
            size = error @ error
            step = size / (direction @ image)
            solution, error = solution + step * direction, error - step * image
            direction = error + (error @ error) / size * direction
        return self._transposed_times(solution)

    def _times(self, vector: Vector) -> Vector:
        return np.bincount(self._rows, self._values * vector[self._columns]).astype(float)

    def _transposed_times(self, vector: Vector) -> Vector:
        weighted = self._values * vector[self._rows]
        return np.bincount(self._columns, weighted, self._width).astype(float)


class Classifier:
    def __init__(self, examples: Sequence[tuple[str, Collection[str]]]) -> None:
        self._labels = sorted({label for _, labels in examples for label in labels})
        features = [_features(question) for question, _ in examples]
        counts = Counter(feature for found in features for feature in found)
        kept = sorted(feature for feature, count in counts.items() if count > 1)
        self._columns = {feature: column for column, feature in enumerate(kept)}
        self._importance = np.sqrt(np.log([len(examples) / counts[feature] for feature in kept]))
        self._importance[[feature.startswith("shape ") for feature in kept]] *= _SHAPE_WEIGHT

        vectors = [self._vector(found) for found in features]
        matrix = _SparseRows(vectors, len(kept))
        targets = [[label in labels for _, labels in examples] for label in self._labels]
        self._weights = np.array([matrix.fit(np.array(target, float)) for target in targets]).T

    def scores(self, question: str) -> dict[str, float]:
        """About 1 for a label that surely applies, about 0 for one that does not."""
        columns, values = self._vector(_features(question))
        return dict(zip(self._labels, (values @ self._weights[columns]).tolist(), strict=True))

    def _vector(self, features: set[str]) -> tuple[list[int], Vector]:
        columns = sorted(self._columns[f] for f in features if f in self._columns)
        values = self._importance[columns]
        return columns, values / (np.linalg.norm(values) or 1)
