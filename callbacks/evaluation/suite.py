"""The formats of cases and results."""

import io
import unicodedata
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, FiniteFloat, ValidationError

from callbacks.engine.text import Language, UserError
from callbacks.tools.decoding import text_of

SUITES = Path(__file__).parent / "cases"
DEFAULT_SUITE = SUITES / "chat.jsonl"


class Definition(BaseModel):
    name: str
    description: str = ""
    parameters: dict[str, Any] = {"type": "object", "properties": {}}


class CallMade(BaseModel):
    name: str
    arguments: dict[str, Any] = {}
    result: str | None = None


class Expected(BaseModel):
    tools: list[str] = []
    numbers: list[FiniteFloat] = []
    words: list[str] = []
    earlier: list[FiniteFloat] = []
    calls: list[CallMade] | None = None
    """Each argument lists its accepted values, with "" if it may be left out."""


class Case(BaseModel, coerce_numbers_to_str=True):
    id: str
    kind: str = "other"
    language: Language = "en"
    turns: list[str] = Field(min_length=1)
    tools: list[Definition] | None = None
    expect: Expected


class Outcome(BaseModel):
    id: str = ""
    calls: list[CallMade] = []
    answer: str = ""
    seconds: float = 0
    error: str | None = None
    first_pass: str = ""
    fixed_wording: bool = False


def read_cases(path: Path) -> list[Case]:
    try:
        text = text_of(path) or ""
    except OSError as error:
        raise UserError(
            f"Cannot read {path}: {error.strerror}. Check the path.",
            f"Não foi possível ler {path}: {error.strerror}. Confira o caminho.",
        ) from None
    cases: dict[str, Case] = {}
    # Composed as a model writes them, or an expected word with an accent would never be found.
    lines = io.StringIO(unicodedata.normalize("NFC", text), newline=None)
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            case = Case.model_validate_json(line.rstrip())
        except ValidationError as error:
            first = error.errors()[0]
            problem = f"{'.'.join(map(str, first['loc']))} {first['msg']}".strip()
            problem = problem.replace("at line 1 column", "at column")
            raise UserError(
                f"{path}, line {number}, is not a case: {problem}. See docs/evaluation.md.",
                f"{path}, linha {number}, não é um caso: {problem}. Veja docs/evaluation.md.",
            ) from None
        if cases.setdefault(case.id, case) is not case:
            raise UserError(
                f"{path}, line {number}, repeats the id {case.id}. Give each case its own.",
                f"{path}, linha {number}, repete o id {case.id}. Dê um id próprio a cada caso.",
            )
    if not cases:
        raise UserError(
            f"{path} holds no cases. Write one JSON case on each line.",
            f"{path} não tem casos. Escreva um caso JSON em cada linha.",
        )
    return list(cases.values())
