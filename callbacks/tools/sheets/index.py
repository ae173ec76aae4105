"""Finding rows by their words, whatever the case, accents, plurals or typos."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import date
from itertools import islice

from babel.lists import format_list
from rapidfuzz import process
from rapidfuzz.distance import OSA

from callbacks.engine.language import frequency
from callbacks.engine.text import Text, UserError, fold
from callbacks.tools.sheets.bulk import collector_paused
from callbacks.tools.sheets.cells import Cell, show
from callbacks.tools.sheets.reader import Sheet

MAX_QUERY_WORDS = 20
_CELLS_REMEMBERED = 5000
_MOST_QUESTION_WORDS = 100
_WORD = re.compile(r"[^\W_]+[+#]*")


class _FoldedLetters(dict[int, str]):
    """`fold` as a table for `str.translate`, which is many times faster on a large sheet."""

    def __missing__(self, letter: int) -> str:
        return self.setdefault(letter, fold(chr(letter)))


_FOLDED = _FoldedLetters()


def words_of(text: str) -> list[str]:
    plain = text.lower() if text.isascii() else text.translate(_FOLDED)
    return [plain] if plain.isalnum() else _WORD.findall(plain)


_FILLER = words_of(
    "a an the of for from by in on at to with is are s do does have has you your what which who "
    "when where how much many price prices cost costs list show me please about o os as um uma uns "
    "umas de da das dos em no na nos nas para por com e tem voce voces qual quais quem quando onde "
    "quanto quantos quantas que preco precos valor custa custam lista sobre"
)
_PLURALS = {"s": "", "es": "", "ies": "y", "oes": "ao", "aes": "ao", "is": "l", "ns": "m"}


def _forms(word: str) -> set[str]:
    """The word with what may be its singular and its plural."""
    if len(word) < 3 or not word.isalpha():
        return {word}
    return {word} | {
        word.removesuffix(old) + new
        for pair in _PLURALS.items()
        for old, new in (pair, pair[::-1])
        if word.endswith(old) and len(word) - len(old) + len(new) > 2
    }


def _cell_words(cell: Cell) -> list[str]:
    if isinstance(cell, str):
        return words_of(cell)
    if isinstance(cell, date):
        return words_of(f"{cell.isoformat()} {cell.month} {show(cell, 'en')} {show(cell, 'pt')}")
    return [] if cell.is_money else words_of(show(cell, "en"))


class RowIndex:
    """A row matches when it holds every word asked for, so "Galaxy Tab" never finds "Galaxy"."""

    @collector_paused()
    def __init__(
        self,
        sheet: Sheet,
        skip: Collection[int | None] = (),
        synonyms: Sequence[set[str]] = (),
        filler: Iterable[str] = (),
    ) -> None:
        self.sheet = sheet
        self._synonyms = synonyms
        self._filler = {*_FILLER, *filler, *words_of(" ".join(sheet.columns))}
        self._rows: dict[str, list[int]] = defaultdict(list)
        self._by_name: dict[str, list[int]] = defaultdict(list)
        self._first_name_words: set[str] = set()
        self._name_words: set[str] = set()
        for column in set(range(len(sheet.columns))).difference(skip):
            is_key, seen = column == sheet.key_column, dict[Cell, list[str]]()
            for number, row in enumerate(sheet.rows):
                words = seen.get(cell := row[column])
                if words is None:
                    words = _cell_words(cell)
                    if len(seen) < _CELLS_REMEMBERED:
                        seen[cell] = words
                for word in words:
                    self._rows[word].append(number)
                if is_key and words:
                    self._by_name["".join(words)].append(number)
                    self._first_name_words.add(words[0])
                    self._name_words.update(words)
        # A typo spares one end of a word. A wrong digit is no typo: it makes another code.
        self._by_start: dict[str, list[str]] = defaultdict(list)
        self._by_end: dict[str, list[str]] = defaultdict(list)
        for word in filter(str.isalpha, self._rows):
            self._by_start[word[:2]].append(word)
            self._by_end[word[-2:]].append(word)

    def find(self, query: str, *, exact_first: bool = True) -> list[int]:
        """Row numbers in order. A query that asks for nothing in particular finds them all."""
        if rows := self._find_one(words_of(query), exact_first):
            return rows
        parts = re.split(r",|;| (?:and|e|or|ou|vs) ", query)[:MAX_QUERY_WORDS]
        found = [self._find_one(words_of(part), exact_first) for part in parts if part.strip()]
        if len(parts) < 2 or not all(found):
            return []
        return list(dict.fromkeys(row for rows in found for row in rows))

    def _find_one(self, words: list[str], exact_first: bool) -> list[int]:
        if len(words) > MAX_QUERY_WORDS:
            return []
        # A lone letter at the end is part of a name, as in "Moto E" or "Turma A".
        wanted = [
            word
            for place, word in enumerate(words, 1)
            if word not in self._filler or (len(word) == 1 and place == len(words) > 1)
        ]
        named = self._by_name.get("".join(words)) or self._by_name.get("".join(wanted), [])
        if named and exact_first:
            return sorted(named)
        wanted = wanted or [word for word in words if len(words) == 1 and word in self._rows]
        if not wanted:
            return list(range(len(self.sheet.rows)))
        rows = set.intersection(*map(self._rows_with, self._rejoined(wanted)))
        return sorted(rows.union(named))

    def _rejoined(self, words: list[str]) -> list[str]:
        """The words, with "think pad" as "thinkpad" where the sheet has it so."""
        joined: list[str] = []
        for word in words:
            apart = joined and not (joined[-1] in self._rows and word in self._rows)
            if apart and any(form in self._rows for form in _forms(joined[-1] + word)):
                joined[-1] += word
            else:
                joined.append(word)
        return joined

    def _rows_with(self, word: str) -> set[int]:
        known = {word} if word in self._rows else self._meanings(word)
        return {row for meaning in known for row in self._rows[meaning]}

    def _meanings(self, word: str) -> set[str]:
        forms = _forms(word)
        alike = {f for group in self._synonyms if group & forms for w in group for f in _forms(w)}
        for candidates in (forms, alike):
            if known := {form for form in candidates if form in self._rows}:
                return known
        if not word.isalpha():
            return set()
        near = self._near(word, 2 if len(word) > 8 else 1)
        # In a short word another letter makes another thing: an iPod is no iPad.
        return {w for w in near if len(word) > 4 or (len(w) > 3 and _is_slip(word, w))}

    def _near(self, word: str, edits: int) -> list[str]:
        alike = [*self._by_start.get(word[:2], ()), *self._by_end.get(word[-2:], ())]
        found = process.extract(word, alike, scorer=OSA.distance, score_cutoff=edits, limit=10)
        return [match for match, distance, _ in found if distance == found[0][1]]

    def names_in(self, question: str) -> list[str]:
        """The stretches of the question that name a row."""
        spans: list[tuple[int, int]] = []
        for match in islice(_WORD.finditer(question), _MOST_QUESTION_WORDS):
            word = fold(match[0])
            if spans and question[spans[-1][1] : match.start()] == " " and self._goes_on(word):
                spans[-1] = (spans[-1][0], match.end())
            elif self._starts_name(word):
                spans.append(match.span())
        return [question[start:end] for start, end in spans]

    def holds(self, question: str) -> bool:
        """Whether a question names, with its capital, a word from any column."""
        names = re.findall(r"(?<=\w )[A-ZÀ-Ú]\w{2,}", question) if "?" in question else []
        return any(word in self._rows and word not in self._filler for word in map(fold, names))

    def _goes_on(self, word: str) -> bool:
        return word not in self._filler and bool(
            _forms(word) & self._name_words - self._first_name_words
        )

    def _starts_name(self, word: str) -> bool:
        if len(word) < 3 or word in self._filler or (word.isdigit() and len(word) < 5):
            return False
        forms = (
            {word}
            if word in self._rows
            else self._meanings(word)
            if len(word) > 5 and not frequency(word)
            else _forms(word)
        )
        return bool(forms & self._first_name_words) or (len(word) > 3 and word in self._name_words)

    def suggest(self, query: str) -> list[str]:
        """The names of the rows that come closest."""
        scores: Counter[int] = Counter()
        for word in [w for w in words_of(query) if w not in self._filler][:4]:
            rows = self._rows_with(word) or {
                row for near in self._near(word, min(len(word) // 2, 4)) for row in self._rows[near]
            }
            scores.update(dict.fromkeys(rows, 1 + 1000 // (len(rows) or 1)))
        names = (self.sheet.rows[row][self.sheet.key_column] for row, _ in scores.most_common(3))
        return list(dict.fromkeys(show(name, "en") for name in names if name))


def _is_slip(typed: str, word: str) -> bool:
    """Whether letters were only swapped or left out, or an i stands for a y."""
    return len(typed) < len(word) or sorted(typed.replace("y", "i")) == sorted(
        word.replace("y", "i")
    )


def not_found(query: str, index: RowIndex, where: Text) -> UserError:
    en, pt = f"There is no “{query}” in {where.en}.", f"Não há “{query}” {where.pt}."
    if names := index.suggest(query):
        en += f" Did you mean {format_list(names, 'or', 'en')}?"
        pt += f" Você quis dizer {format_list(names, 'or', 'pt')}?"
    return UserError(en, pt)
