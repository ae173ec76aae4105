"""Asks a turn's question again under other conditions, and leaves the conversation as it is."""

from collections.abc import Generator
from dataclasses import dataclass, field, replace

from callbacks.engine.chat import Chat
from callbacks.engine.events import Event
from callbacks.engine.record import Call, Turn
from callbacks.engine.text import UserError

MOST_CHARACTERS = 5_000


@dataclass
class Experiment:
    turns: list[Turn]
    """The conversation up to and including the turn."""
    edit: tuple[Call, str] | None = None
    """A call and the result to give it. With none, the model gets no tools."""
    _known: int = field(default=0, init=False)
    _chat: Chat | None = field(default=None, init=False)

    @property
    def outcome(self) -> Turn | None:
        """The new turn, once it has begun."""
        return next(iter(self._chat.turns[self._known :]), None) if self._chat else None

    def start(self, chat: Chat) -> Generator[Event, None, None]:
        *history, turn = self.turns
        # Nobody is there to approve: the dialog covers the chat.
        chat.options = replace(chat.options, can_approve=False, language=turn.language)
        if self.edit:
            _check_tools(chat, turn)
            call, result = self.edit
            chat.turns = [*history, turn]
            events = chat.what_if(turn, call.number, result)
        else:
            chat.tools = ()
            chat.options = replace(chat.options, native_tools=False)
            # Earlier calls would teach the model to write placeholders.
            chat.turns = [earlier.model_copy(update={"passes": []}) for earlier in history]
            events = chat.stream(turn.question)
        self._chat, self._known = chat, len(chat.turns)
        yield from events


def _check_tools(chat: Chat, turn: Turn) -> None:
    names = {tool.name for tool in chat.tools}
    for call in turn.outcomes:
        if call.name not in names:
            raise UserError(
                f"This answer used the tool {call.name}, which is off or gone. Switch it on first.",
                f"Esta resposta usou a ferramenta {call.name}, que está desligada ou não existe "
                "mais. Ligue-a primeiro.",
            )


def checked_edit(turn: Turn, number: str, typed: str) -> tuple[Call, str]:
    """What a browser sent, as an edit of one of the turn's results."""
    call = next((call for call in turn.outcomes if str(call.number) == number), None)
    result = typed.strip()
    if call is None:
        raise UserError(
            "That call is no longer part of this answer. Close this window and open it again.",
            "Essa chamada não faz mais parte desta resposta. Feche esta janela e abra de novo.",
        )
    if not result or result == call.result.strip():
        raise UserError(
            "First change the result in the box: another number, say.",
            "Primeiro mude o resultado na caixa: outro número, por exemplo.",
        )
    if len(result) > (most := len(call.result) + MOST_CHARACTERS):
        raise UserError(
            f"This result has {len(result)} characters, and the limit is {most}. Shorten it.",
            f"Este resultado tem {len(result)} caracteres, e o limite é {most}. Encurte o texto.",
        )
    return call, result
