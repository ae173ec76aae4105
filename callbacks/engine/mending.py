"""Mends the arguments that a model made up or miscopied. Each change is noted on its pass."""

import re
from dataclasses import dataclass
from typing import Any

from rapidfuzz import fuzz, process

from callbacks.engine.fit import speaks
from callbacks.engine.grounding import Said
from callbacks.engine.record import Call, Pass, Turn
from callbacks.engine.schema import resolve
from callbacks.engine.similarity import words
from callbacks.engine.text import fold
from callbacks.engine.tool import FROM_USER, Arguments, Schema, Tool

_RARE_WORD = 1.2
_NEGATION = re.compile(r"\b(?:not?|but|except|without|than|nao|nem|sem|menos|exceto)\b|n't")


@dataclass(frozen=True)
class Mender:
    tool: Tool
    turn: Turn
    said: Said
    model_pass: Pass

    def mended(self, arguments: Arguments, follows: Call | None) -> Arguments:
        """`follows` is the last turn's call, where the question only changes a value of it."""
        kept: Arguments = {}
        for name, value in arguments.items():
            parameter = self._parameter(name)
            if self._is_uncalled_for(value, parameter):
                continue
            if isinstance(value, list) and not self.tool.needs_approval:
                kept[name] = self._items_named(value)
            elif isinstance(value, str) and value:
                kept[name] = self._as_asked(value, parameter, is_alone=len(arguments) == 1)
            else:
                kept[name] = value
        if self.tool.reread:
            kept = self.tool.reread(kept, self.said.heard)
        if follows and follows.name == self.tool.name and not self.tool.needs_approval:
            kept = self._carried_over(kept, follows)
        for name, value in kept.items():
            if value != arguments.get(name) and not isinstance(value, list):
                self.model_pass.note_repair(
                    f"In {self.tool.name}, {name} was set to {value!r}, as the conversation says.",
                    f"Em {self.tool.name}, {name} passou a ser {value!r}, como diz a conversa.",
                )
        for name in arguments:
            if name not in kept:
                self._note_left_out(arguments[name])
        return kept

    def made_up(self, arguments: Arguments) -> list[str]:
        """The required parameters whose values come from nowhere."""
        return [
            name
            for name in self.tool.parameters.get("required", ())
            if name in arguments and self._is_made_up(arguments[name], self._parameter(name))
        ]

    def _parameter(self, name: str) -> Schema:
        declared = self.tool.parameters.get("properties", {}).get(name)
        extra = declared if isinstance(declared, dict) else {}
        return extra | resolve(declared, self.tool.parameters)

    def _is_uncalled_for(self, value: Any, parameter: Schema) -> bool:
        is_text = bool(value) and isinstance(value, str)
        return bool(parameter.get(FROM_USER)) and is_text and not self.said.names(value)

    def _is_made_up(self, value: Any, parameter: Schema) -> bool:
        if isinstance(value, bool) or "enum" in parameter:
            return False
        if isinstance(value, int | float):
            return not self.said.may_imply(value)
        # In the other language, a value that nobody wrote may be a fair translation.
        if not isinstance(value, str) or not speaks(self.tool, self.turn.language):
            return False
        is_listed = fold(value) in fold(str(parameter.get("description", "")))
        # A code, such as GBP, is seldom spelt out by the one who means it.
        is_code = value.isupper() or not re.search(r"[^\W\d]{4}", value)
        return not (is_listed or is_code or self.said.names(value))

    def _items_named(self, items: list[Any]) -> list[Any]:
        """Where most of a list was copied from the conversation, the rest was thought up."""
        strays = [item for item in items if isinstance(item, str) and not self.said.names(item)]
        if not speaks(self.tool, self.turn.language) or 2 * len(strays) >= len(items):
            return items
        for item in strays:
            self._note_left_out(item)
        return [item for item in items if item not in strays]

    def _as_asked(self, value: str, parameter: Schema, is_alone: bool) -> str:
        if all(map(self.said.names, re.findall(r"[^\W_]+", value))):
            return value
        asked = self._choice_named(parameter) or (is_alone and self._name_garbled(value))
        return asked or value

    def _carried_over(self, arguments: Arguments, follows: Call) -> Arguments:
        """What the question does not change stays as it was."""
        asked = Said([], Turn(question=self.turn.question))
        changed = {
            name: value
            for name, value in arguments.items()
            if (asked.names(value) if isinstance(value, str) else value in [*asked.numbers])
        }
        is_whole = all(isinstance(value, str) for n, value in arguments.items() if n not in changed)
        # A word that no argument holds may be a change that the model translated.
        unheard = words(self.turn.question).keys() - words(str(list(changed.values()))).keys()
        is_all_heard = all(words(self.turn.question)[stem] < _RARE_WORD for stem in unheard)
        is_plain = changed and is_whole and is_all_heard
        return arguments | follows.arguments | changed if is_plain else arguments

    def _choice_named(self, parameter: Schema) -> str | None:
        question = fold(self.turn.question)
        named = [
            choice
            for choice in parameter.get("enum", ())
            if isinstance(choice, str)
            and len(choice) > 3
            and re.search(rf"\b{re.escape(fold(choice).removesuffix('s'))}s?\b", question)
        ]
        is_plain = len(self.model_pass.calls) == 1 and not _NEGATION.search(question)
        return named[0] if len(named) == 1 and is_plain else None

    def _name_garbled(self, value: str) -> str | None:
        names = self.tool.names_in(self.turn.question) if self.tool.names_in else []
        is_the_only_name = len(names) == 1 and not self.said.names(value)
        match = process.extractOne(
            value,
            names,
            scorer=fuzz.WRatio,
            processor=fold,
            score_cutoff=50 if is_the_only_name else 70,
        )
        return match[0] if match else None

    def _note_left_out(self, value: object) -> None:
        self.model_pass.note_repair(
            f"Nobody named {value!r}, so it was left out of {self.tool.name}.",
            f"Ninguém mencionou {value!r}, então isso ficou fora de {self.tool.name}.",
        )
