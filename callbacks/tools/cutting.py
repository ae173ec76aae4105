"""Shortens long output, and says so."""

from callbacks.engine.text import Language, Text

MAX_CHARACTERS = 20_000


def cut(text: str, language: Language) -> str:
    if len(text) <= MAX_CHARACTERS:
        return text
    return text[:MAX_CHARACTERS] + gap(len(text) - MAX_CHARACTERS, language)


def gap(characters: int, language: Language) -> str:
    return Text(
        f"\n[Cut: {characters} characters are left out.]\n",
        f"\n[Cortado: {characters} caracteres ficaram de fora.]\n",
    ).of(language)
