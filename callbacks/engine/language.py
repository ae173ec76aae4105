"""Tells English from Portuguese by word frequencies, which works on a few words too."""

import math
import re
import threading
from functools import cache
from heapq import nlargest
from operator import itemgetter

from spellchecker import SpellChecker

from callbacks.engine.text import Language, fold

# Names and code belong to no language.
_NEUTRAL = re.compile(r"(?<=[\w,] )[A-ZÀ-Ú]\w*|(?<=\w)['’]\w+|`[^`]*`|\w*[_\d]\w*")
_RARE = 1e-6
_MOST_PER_WORD = 3
_WORDS_WITHOUT_ACCENTS = 3000
_loading = threading.Lock()


@cache
def _dictionaries() -> tuple[SpellChecker, SpellChecker]:
    english, portuguese = SpellChecker("en"), SpellChecker("pt")
    # People leave accents out, and the list lacks the commonest greeting and chat spellings.
    common = nlargest(_WORDS_WITHOUT_ACCENTS, portuguese.word_frequency.items(), key=itemgetter(1))
    bare = {fold(word): count for word, count in common}
    extra = {word: n for word, n in bare.items() if word not in english and word not in portuguese}
    extra |= dict.fromkeys(("oi", "vc", "vcs", "q", "pra", "ta", "hj"), portuguese["olá"])
    portuguese.word_frequency.load_json(extra)
    return english, portuguese


def _loaded() -> tuple[SpellChecker, SpellChecker]:
    with _loading:
        return _dictionaries()


def frequency(word: str) -> float:
    """The word's share of running text, in the language where it is commoner."""
    return max(dictionary.word_usage_frequency(word) for dictionary in _loaded())


def detect(text: str, otherwise: Language, evidence: float = 1.5) -> Language:
    """The text's language, or `otherwise` when the log odds stay under `evidence`."""
    english, portuguese = _loaded()
    score = 0.0
    for word in re.findall(r"[^\W\d_]+", _NEUTRAL.sub("", text[:2000]).lower()):
        odds = (portuguese.word_usage_frequency(word) + _RARE) / (
            english.word_usage_frequency(word) + _RARE
        )
        score += max(-_MOST_PER_WORD, min(_MOST_PER_WORD, math.log(odds)))
    if abs(score) < evidence:
        return otherwise
    return "pt" if score > 0 else "en"
