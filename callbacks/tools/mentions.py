"""Signs that a question is about a file or about code, for suggesting a tool."""

import re

from callbacks.engine.tool import Example

_FILE_NAME = re.compile(
    r"(?<![\w@./:-])[\w./-]*\w\.(?!(?:com|org|net|gov|edu|io|br|pt)\b)[a-z]{2,4}\b(?![.@]\w)"
)
_IDENTIFIER = re.compile(r"\b(?:[A-Za-z]+_\w+|[a-z]{2,}[A-Z][a-z]\w*)\b(?!\.\w)")
_READING = {
    "Read the file letter.txt": "letter.txt",
    "Leia o arquivo carta.txt": "carta.txt",
    "Open lib/main.js and show its contents": "lib/main.js",
    "Abra lib/main.js e mostre o conteúdo": "lib/main.js",
    "What is written in the file diary.txt?": "diary.txt",
    "O que está escrito no arquivo ata.txt?": "ata.txt",
    "Summarise plan.md": "plan.md",
    "Resuma plano.md": "plano.md",
}


def file_names(question: str) -> list[str]:
    return _FILE_NAME.findall(question)


def identifiers(question: str) -> list[str]:
    return _IDENTIFIER.findall(question)


def reading_examples(parameter: str) -> tuple[Example, ...]:
    """For any tool that reads the file named by its one required parameter."""
    return tuple(Example(question, {parameter: file}) for question, file in _READING.items())
