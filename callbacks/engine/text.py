"""Words for people, in both languages, and the error that carries them."""

import unicodedata
from dataclasses import dataclass
from typing import Literal

Language = Literal["en", "pt"]


@dataclass(frozen=True)
class Text:
    en: str
    pt: str

    def of(self, language: Language) -> str:
        return self.pt if language == "pt" else self.en


class UserError(Exception):
    """A failure whose message names the cause and the next step, fit to show as it is."""

    def __init__(self, en: str, pt: str | None = None) -> None:
        super().__init__(en)
        self.text = Text(en, pt or en)


def fold(text: str) -> str:
    """The text without case or accents, for comparing what people type."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
