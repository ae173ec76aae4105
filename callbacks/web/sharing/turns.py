"""Runs visitors' turns: in line, within the limits, and silent about this computer."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass

from limits import RateLimitItemPerMinute
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

from callbacks.engine.chat import Chat
from callbacks.engine.events import Event
from callbacks.engine.model import Chunk, Model, Request
from callbacks.engine.text import Text, UserError
from callbacks.engine.tool import Tool
from callbacks.failures import explain
from callbacks.ollama import Runtime
from callbacks.web.conversations import Conversation
from callbacks.web.runner import Job, Runner, Waiting
from callbacks.web.sharing.line import Line, Ticket
from callbacks.web.sharing.offer import Offer
from callbacks.web.sharing.terms import Limits

GETTING_READY = Text("The model is getting ready…", "O modelo está se preparando…")
NO_MODEL = Text(
    "The model is not answering right now. Your conversation is kept: try again in a moment.",
    "O modelo não está respondendo agora. Sua conversa está guardada: tente de novo em instantes.",
)
WENT_WRONG = Text("Something went wrong. Try again.", "Algo deu errado. Tente de novo.")
_STOP_SECONDS = 0.25


@contextmanager
def _without_details() -> Iterator[None]:
    """The owner's errors name addresses, folders and settings."""
    try:
        yield
    except UserError:
        raise UserError(NO_MODEL.en, NO_MODEL.pt) from None


@dataclass
class _DiscreetModel:
    model: Model

    @property
    def context_tokens(self) -> int:
        return self.model.context_tokens

    @property
    def capabilities(self) -> frozenset[str]:
        with _without_details():
            return self.model.capabilities

    def stream(self, request: Request) -> Generator[Chunk, None, None]:
        with _without_details():
            yield from self.model.stream(request)


class VisitorRunner(Runner):
    def __init__(
        self, runtime: Runtime, offer: Offer, limits: Limits, owner_is_busy: Callable[[], bool]
    ) -> None:
        def tools(conversation: Conversation) -> list[Tool]:
            return [tool for tool in offer.tools() if tool.name not in conversation.switched_off]

        super().__init__(runtime, tools)
        self.line = Line(limits.turns_at_once, limits.line, owner_is_busy)
        self._limits = limits
        self._rates = MovingWindowRateLimiter(MemoryStorage())

    def run(self, conversation: Conversation, job: Job) -> Generator[Event | Waiting, None, None]:
        self._check_room(conversation, job)
        try:
            with self.line.ticket() as ticket:
                self._count(conversation)
                yield from self._wait(ticket, conversation)
                yield from self._run_in_time(conversation, job)
        except UserError:
            raise
        except Exception as error:
            explain(error)  # Leaves the details in the owner's log.
            raise UserError(WENT_WRONG.en, WENT_WRONG.pt) from None

    def wait_for_model(self) -> Iterator[Waiting]:
        for _ in super().wait_for_model():
            yield Waiting(GETTING_READY)

    def model(self) -> Model:
        with _without_details():
            return _DiscreetModel(super().model())

    def _check_room(self, conversation: Conversation, job: Job) -> None:
        most = self._limits.turns_per_conversation
        if len(conversation.turns) >= most and job.start is not Chat.retry:
            raise UserError(
                f"This conversation has reached its {most} questions. Press Clear to start anew.",
                f"Esta conversa chegou às suas {most} perguntas. Clique em Limpar para recomeçar.",
            )

    def _count(self, conversation: Conversation) -> None:
        """By conversation and never by address, which a whole classroom shares."""
        own = RateLimitItemPerMinute(self._limits.visitor_turns_per_minute)
        if not self._rates.test(own, conversation.key):
            raise UserError(
                f"That is more than {own.amount} questions in a minute. Wait a little, then ask.",
                f"São mais de {own.amount} perguntas em um minuto. Espere um pouco e pergunte.",
            )
        if not self._rates.hit(RateLimitItemPerMinute(self._limits.link_turns_per_minute)):
            raise UserError(
                "Many people are asking at once. Wait a minute, then send your question again.",
                "Há muita gente perguntando. Espere um minuto e envie a pergunta de novo.",
            )
        self._rates.hit(own, conversation.key)

    def _wait(self, ticket: Ticket, conversation: Conversation) -> Iterator[Waiting]:
        """Each frame takes CPU from the model, so the back of the line hears less often."""
        due = 0.0
        while place := self.line.place(ticket):
            if time.monotonic() >= due or conversation.stop.is_set():
                yield Waiting(
                    Text(f"You are number {place} in line.", f"Você é o número {place} da fila.")
                )
                due = time.monotonic() + min(5, 1 + place / 5)
            ticket.wait(_STOP_SECONDS)

    def _run_in_time(self, conversation: Conversation, job: Job) -> Iterator[Event | Waiting]:
        seconds = self._limits.turn_seconds
        deadline = time.monotonic() + seconds
        with closing(super().run(conversation, job)) as events:
            for event in events:
                yield event
                if time.monotonic() > deadline:
                    raise UserError(
                        f"The answer was ended at its limit of {seconds:g} s. Try again.",
                        f"A resposta foi encerrada no limite de {seconds:g} s. Tente de novo.",
                    )
