"""One turn: pass after pass, until there is an answer that holds."""

import re
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from callbacks.engine.answer import Answer
from callbacks.engine.binding import Toolbox
from callbacks.engine.budget import estimate
from callbacks.engine.events import Event, Finished, Working
from callbacks.engine.facts import Evidence
from callbacks.engine.grounding import Said
from callbacks.engine.judge import Judge
from callbacks.engine.model import TINY, Chunk, Model, PromptTooLongError, Request
from callbacks.engine.options import Options
from callbacks.engine.prompt import Prompt
from callbacks.engine.reader import Reader
from callbacks.engine.record import Call, Note, Pass, Turn
from callbacks.engine.repairs import Repair
from callbacks.engine.review import Review
from callbacks.engine.router import rehearsed, route
from callbacks.engine.runner import Runner
from callbacks.engine.text import UserError
from callbacks.engine.tool import Context, Tool

_HEARTBEAT_SECONDS = 0.08
_SHARES_OF_ROOM = (1, 0.6, 0.3)


@dataclass
class Setup:
    model: Model
    tools: Sequence[Tool]
    options: Options

    @property
    def is_native(self) -> bool:
        return self.options.native_tools and "tools" in self.model.capabilities

    @property
    def reply_tokens(self) -> int:
        thinks = self.options.think and "thinking" in self.model.capabilities
        return self.options.max_tokens + (self.options.max_thinking_tokens if thinks else 0)

    def prompt(self) -> Prompt:
        return Prompt(self.tools, self.is_native, self.model.context_tokens, self.reply_tokens)


@dataclass
class TurnRun:
    setup: Setup
    history: Sequence[Turn]
    turn: Turn
    known: Sequence[Call] = ()
    replay: list[Pass] = field(default_factory=list)
    """Passes whose text is read again, in place of asking the model."""

    def __post_init__(self) -> None:
        self._began = time.perf_counter()
        self._route = route(self.setup.tools, self.history, self.turn)
        toolbox = Toolbox(self.setup.tools)
        self._judge = Judge(self.turn, toolbox, self._route)
        self.runner = Runner(
            self.turn,
            toolbox,
            self.setup.options,
            review=Review(
                self.history, self.turn, self._route, self.setup.options.max_rounds
            ).arguments,
            clock=self._clock,
            new_context=self._new_context,
            known=self.known,
            has_private_data=any(call.private for turn in self.history for call in turn.calls),
        )

    def events(self) -> Generator[Event, None, None]:
        turn = self.turn
        try:
            yield Working()
            yield from self._passes()
            turn.status = "done"
        except UserError as error:
            turn.status, turn.error = "failed", error.text
        except Exception:
            turn.status = "failed"
            raise
        finally:
            self.runner.cancel()
            turn.seconds = self._clock()
            if turn.status == "running":
                turn.status = "stopped"
        yield Finished(turn)

    def _clock(self) -> float:
        return time.perf_counter() - self._began

    def _new_context(self) -> Context:
        options, said = self.setup.options, Said(self.history, self.turn)
        return Context(self.turn.language, options.sample_data, options.home_city, said.names)

    def _passes(self) -> Iterator[Event]:
        prompt = self.setup.prompt()
        if TINY in self.setup.model.capabilities:
            self._route = rehearsed(self._route, self.turn)
        repair: Repair | None = None
        while True:
            model_pass = Pass(
                kind="repair" if repair else "answer" if self.turn.passes else "first"
            )
            model_pass.started = self._clock()
            model_pass.notes += [Note(kind="repair", text=repair.reason)] if repair else []
            self.turn.passes.append(model_pass)
            evidence = Evidence(self.history, self.turn)
            answer = Answer(evidence, self._judge.needs_source)
            try:
                yield Working()
                yield from self._ask_model(prompt, model_pass, repair, answer, evidence)
            finally:
                model_pass.seconds = self._clock() - model_pass.started
            while self.runner.busy:
                self.runner.wait(_HEARTBEAT_SECONDS)
                yield from self.runner.advance()
                yield Working()
            verdict = self._judge.after_pass(model_pass, answer, evidence)
            if isinstance(verdict, str):
                self._show(verdict, Evidence(self.history, self.turn))
                return
            repair = verdict
            self._show("", evidence)

    def _ask_model(
        self,
        prompt: Prompt,
        model_pass: Pass,
        repair: Repair | None,
        answer: Answer,
        evidence: Evidence,
    ) -> Iterator[Event]:
        options = self.setup.options
        for share in _SHARES_OF_ROOM:
            nudge = repair.nudge if repair else ""
            model_pass.messages, cuts = prompt.messages(
                self.history, self.turn, self._route, nudge, share
            )
            earlier = [note for p in self.turn.passes for note in p.notes]
            model_pass.notes += [note for note in cuts if note not in earlier]
            request = Request(
                model_pass.messages,
                max_tokens=self.setup.reply_tokens,
                temperature=options.temperature,
                think=options.think and repair is None,
                schema=repair.schema if repair else None,
                native_tools=self.setup.tools if self.setup.is_native else (),
            )
            try:
                with closing(self._chunks(request)) as chunks:
                    yield from self._read(chunks, model_pass, answer, evidence)
            except PromptTooLongError:
                continue
            return
        raise UserError(
            "The conversation does not fit the model's context. Clear it or switch tools off.",
            "A conversa não cabe no contexto do modelo. Limpe-a ou desligue algumas ferramentas.",
        )

    def _chunks(self, request: Request) -> Generator[Chunk, None, None]:
        if self.replay:
            yield Chunk(text=self.replay.pop(0).text)
        else:
            yield from self.setup.model.stream(request)

    def _read(
        self, chunks: Iterator[Chunk], model_pass: Pass, answer: Answer, evidence: Evidence
    ) -> Iterator[Event]:
        options = self.setup.options
        results = [call.result for turn in (*self.history, self.turn) for call in turn.outcomes]
        quotable = [text for text in (self.turn.question, *results) if re.search(r"[${]", text)]
        reader = Reader(model_pass, self.runner, quotable)
        for chunk in chunks:
            reader.feed(chunk)
            model_pass.usage = chunk.usage
            yield from self.runner.advance()
            if chunk.text:
                answer.update(reader.prose, is_whole=False)
                is_shown = not model_pass.calls and self._judge.may_stream
                self._show(answer.checked if is_shown else "", evidence)
            yield Working()
            if reader.has_read_enough or self._judge.has_heard_enough(model_pass, answer):
                break
            if (
                not model_pass.text.strip()
                and estimate(model_pass.thinking) > options.max_thinking_tokens
            ):
                break
            if self._clock() - self._seconds_between_passes > options.max_seconds:
                raise UserError(
                    f"The turn was ended at its limit of {options.max_seconds:g} s. Try again.",
                    f"O turno foi encerrado no limite de {options.max_seconds:g} s. Tente de novo.",
                )
        reader.close()
        yield from self.runner.advance()
        answer.update(reader.prose, is_whole=True)

    @property
    def _seconds_between_passes(self) -> float:
        """These are spent on tools and on approvals, not on the model."""
        passes = self.turn.passes
        return passes[-1].started - sum(model_pass.seconds for model_pass in passes[:-1])

    def _show(self, text: str, evidence: Evidence) -> None:
        if text != self.turn.answer:
            self.turn.answer = text
            self.turn.marks = evidence.marks(text) if self.turn.outcomes else []
