"""One question, answered in the terminal."""

import sys
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

from callbacks.engine.chat import Chat
from callbacks.engine.events import ApprovalNeeded, CallFinished, Event
from callbacks.engine.record import Call, Turn
from callbacks.preferences import Preferences
from callbacks.terminal.output import can_ask, prompt, say, words, write, write_json


def run_turn(chat: Chat, question: str, *, as_json: bool) -> Turn:
    """On a terminal the answer streams. A pipe gets it once, in its final form."""
    screen = _Screen(chat, streams=sys.stdout.isatty() and not as_json)
    turn = screen.follow(chat.stream(question))
    if turn.needs_home_city and can_ask() and (city := prompt(_ask_city(turn))):
        Preferences.remember(home_city=city)
        chat.options = replace(chat.options, home_city=city)
        turn = screen.follow(chat.retry())
    if turn.answer and not as_json and not screen.streams:
        write(turn.answer + "\n")
    return turn


def write_as_json(turn: Turn) -> None:
    summary = {
        "first_pass": turn.first_pass,
        "substituted": turn.substituted,
        "rounds": len(turn.rounds),
        "answer": turn.answer,
        "calls": [c.model_dump(include={"name", "arguments", "result"}) for c in turn.calls_run],
        "seconds": round(turn.seconds, 3),
    }
    write_json(summary | ({"error": turn.error.of(turn.language)} if turn.error else {}))


class _Screen:
    def __init__(self, chat: Chat, streams: bool) -> None:
        self.streams = streams
        self._chat = chat
        self._written = ""
        self._line_is_open = False

    def follow(self, events: Generator[Event, None, None]) -> Turn:
        self._written = ""
        with closing(events):
            for event in events:
                match event:
                    case ApprovalNeeded(call):
                        self._end_line()
                        self._chat.decide(call.number, _allows(call))
                    case CallFinished(call):
                        self._end_line()
                        say(_outcome(call), "cyan" if call.status == "done" else "yellow")
                if self.streams:
                    self._write_answer(self._chat.turns[-1].answer)
        self._end_line()
        turn = self._chat.turns[-1]
        for note in (note for model_pass in turn.passes for note in model_pass.notes):
            say(note.text.of(turn.language), "yellow")
        return turn

    def _write_answer(self, answer: str) -> None:
        if not answer.startswith(self._written):
            self._end_line()
            self._written = ""
        if fresh := answer[len(self._written) :]:
            write(fresh)
            self._written, self._line_is_open = answer, True

    def _end_line(self) -> None:
        if self._line_is_open:
            write("\n")
            self._line_is_open = False


def _spelled(call: Call) -> str:
    return f"{call.name}({', '.join(f'{name}={v!r}' for name, v in call.arguments.items())})"


def _outcome(call: Call) -> str:
    remarks = [words("sample data", "dados de exemplo") if call.sample else "", call.credit]
    return f"{_spelled(call)} → {call.result}" + "".join(f" [{r}]" for r in remarks if r)


def _allows(call: Call) -> bool:
    say("\n".join(filter(None, [_spelled(call), call.preview])), "yellow")
    answer = prompt(words("Allow this? [y/N]", "Permitir? [s/N]"))
    return answer.lower() in ("y", "yes", "s", "sim")


def _ask_city(turn: Turn) -> str:
    return "Sua cidade:" if turn.language == "pt" else "Your home city:"
