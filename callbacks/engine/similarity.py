"""How alike two texts are, by the uncommon words that they share."""

import math
import re
from collections.abc import Mapping
from functools import lru_cache

from callbacks.engine.language import frequency
from callbacks.engine.text import fold

_STEM_LENGTH = 5
_LONGEST_TEXT = 3000

Words = Mapping[str, float]


@lru_cache(maxsize=4096)
def words(text: str) -> Words:
    """Word stems, weighted from 0 for "the" to 2 for a word rarer than one in 100,000."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text[:_LONGEST_TEXT])
    weights: dict[str, float] = {}
    for word in re.findall(r"[^\W\d_]{2,}", spaced.lower()):
        stem = fold(word).removesuffix("s")[:_STEM_LENGTH]
        rarity = -math.log10(frequency(word) + 1e-9) - 3
        weights[stem] = max(weights.get(stem, 0), min(2, rarity))
    return weights


def cosine(first: Words, second: Words) -> float:
    shared = sum(weight * second.get(stem, 0) for stem, weight in first.items())
    return shared and shared / (math.hypot(*first.values()) * math.hypot(*second.values()))


def coverage(part: Words, whole: Words) -> float:
    """How much of `part` is found in `whole`."""
    found = sum(weight for stem, weight in part.items() if stem in whole)
    return found and found / sum(part.values())
