"""Runs a turn's calls side by side, each at most once and within its time limit."""

import json
import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from callbacks.engine import schema
from callbacks.engine.binding import Toolbox, bind
from callbacks.engine.drafts import Argument, Draft
from callbacks.engine.events import ApprovalNeeded, CallFinished, CallStarted, Event
from callbacks.engine.options import Options
from callbacks.engine.record import Call, Pass, Turn
from callbacks.engine.review import SetAsideError
from callbacks.engine.text import Text, UserError
from callbacks.engine.tool import (
    Arguments,
    Context,
    NeedsHomeCityError,
    OfflineError,
    Result,
    Tool,
)

MOST_CALLS = 16
LONGEST_RESULT = 100_000

_OUTCOME = "status result value credit sample offline private edited approved"
_DENIED = Text(
    "The user did not allow this. Nothing was done.", "O usuário não permitiu. Nada foi feito."
)
_log = logging.getLogger(__name__)


@dataclass
class _Job:
    call: Call
    draft: Draft
    model_pass: Pass
    inner: list[Call]
    tool: Tool | None = None
    twin: Call | None = None
    allowed: bool | None = None
    context: Context | None = None
    outcome: Result | BaseException | None = None
    ended: float = 0


@dataclass
class Runner:
    """Only `decide` may be called from another thread."""

    turn: Turn
    toolbox: Toolbox
    options: Options
    review: Callable[[Tool, Call, Pass], Arguments]
    """Gives the arguments to run with, or raises `SetAsideError`."""
    clock: Callable[[], float]
    new_context: Callable[[], Context]
    known: Sequence[Call] = ()
    """Calls whose results stand in for running them again."""
    has_private_data: bool = False
    _jobs: list[_Job] = field(default_factory=list)
    _changed: threading.Event = field(default_factory=threading.Event)

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    def add(
        self, draft: Draft, model_pass: Pass, start: int, end: int, nested: bool = False
    ) -> Call:
        inner = [self.add(part, model_pass, start, end, nested=True) for part in draft.inner]
        call = self.record(draft.name, model_pass, start, end)
        call.nested = nested
        self._jobs.append(_Job(call, draft, model_pass, inner))
        return call

    def record(self, name: str, model_pass: Pass, start: int, end: int) -> Call:
        number = len(self.turn.calls)
        call = Call(number=number, name=name, start=start, end=end, started=self.clock())
        model_pass.calls.append(call)
        return call

    def decide(self, number: int, allow: bool) -> None:
        for job in list(self._jobs):
            if job.call.number == number and job.call.status == "awaiting" and job.allowed is None:
                job.allowed = allow
        self._changed.set()

    def wait(self, seconds: float) -> None:
        self._changed.wait(seconds)

    def advance(self) -> Iterator[Event]:
        """Start what can start and collect what has ended."""
        self._changed.clear()
        for job in list(self._jobs):
            try:
                event = self._step(job)
            except UserError as error:
                job.call.status = "unused" if isinstance(error, SetAsideError) else "invalid"
                job.call.result, event = error.text.of(self.turn.language), None
            if job.call.status not in ("running", "awaiting"):
                self._jobs.remove(job)
                event = CallFinished(job.call)
            if event:
                yield event

    def cancel(self) -> None:
        for job in self._jobs:
            if job.context and job.outcome:
                self._collect(job, job.outcome)
                continue
            if job.context:
                job.context.cancelled.set()
            job.call.status = "failed" if job.context else "unused"
            job.call.result = Text("Stopped.", "Interrompido.").of(self.turn.language)
        self._jobs.clear()

    def _step(self, job: _Job) -> Event | None:
        call = job.call
        if job.tool is None:
            is_ready = all(inner.status not in ("running", "awaiting") for inner in job.inner)
            return self._prepare(job) if is_ready else None
        if job.twin:
            _copy_outcome(job.twin, call)
        elif job.context is None:
            if job.allowed:
                return self._start(job, job.tool)
            if job.allowed is False:
                call.status, call.result = "denied", _DENIED.of(self.turn.language)
        elif job.outcome:
            self._collect(job, job.outcome)
        elif self.clock() - call.started > job.tool.seconds:
            job.context.cancelled.set()
            job.ended = self.clock()
            self._collect(job, _too_slow(job.tool))
        return None

    def _prepare(self, job: _Job) -> Event | None:
        call, tool = job.call, self._find(job)
        call.name = tool.name
        if any(inner.status != "done" for inner in job.inner):
            raise SetAsideError(
                "Not run: the call inside it gave no result.",
                "Não executada: a chamada interna não deu resultado.",
            )
        results = iter(job.inner)
        given = [_filled(argument, results) for argument in job.draft.arguments]
        call.arguments = bind(tool, given, self.turn.language)
        call.arguments = self.review(tool, call, job.model_pass)
        schema.validate(tool.name, call.arguments, tool.parameters)
        job.tool = tool

        earlier = [
            c for c in self.turn.calls[: call.number] if c.status not in ("invalid", "unused")
        ]
        job.twin = next((c for c in [*earlier, *self.known] if _key(c) == _key(call)), None)
        if job.twin:
            call.repeated = any(c is job.twin for c in earlier)
            _copy_outcome(job.twin, call)
            return None
        if call.number >= MOST_CALLS:
            raise SetAsideError(
                f"Not run: a turn makes at most {MOST_CALLS} calls.",
                f"Não executada: um turno faz no máximo {MOST_CALLS} chamadas.",
            )
        has_private_data = self.has_private_data or any(c.private for c in earlier)
        stays_here = not tool.sends_out or (tool.source == "builtin" and self.options.sample_data)
        if not tool.needs_approval and (stays_here or not has_private_data):
            return self._start(job, tool)
        call.preview = tool.preview(call.arguments) if tool.preview else ""
        if not self.options.can_approve:
            call.status = "denied"
            call.result = Text(
                "This needs approval, and there is nobody to ask. Nothing was done.",
                "Isso exige aprovação, e não há a quem pedir. Nada foi feito.",
            ).of(self.turn.language)
            return None
        call.status = "awaiting"
        return ApprovalNeeded(call)

    def _find(self, job: _Job) -> Tool:
        name = job.draft.name
        tool = self.toolbox.find(name)
        if tool is None:
            raise UserError(
                f"There is no function called {name}.", f"Não existe uma função chamada {name}."
            )
        if name not in self.toolbox.by_name:
            job.model_pass.note_repair(
                f"Read {name} as {tool.name}.", f"{name} foi lido como {tool.name}."
            )
        return tool

    def _start(self, job: _Job, tool: Tool) -> Event:
        context = self.new_context()

        def run() -> None:
            outcome: Result | BaseException
            try:
                outcome = tool.run(dict(job.call.arguments), context)
            except BaseException as error:  # A user's tool may raise anything, SystemExit too.
                outcome = error
            job.ended, job.outcome = self.clock(), outcome
            self._changed.set()

        job.context, job.call.status, job.call.started = context, "running", self.clock()
        job.call.private = tool.reads_private
        job.call.approved = bool(job.allowed)
        # A daemon thread, so that a tool that hangs cannot keep the app from closing.
        threading.Thread(target=run, daemon=True).start()
        return CallStarted(job.call)

    def _collect(self, job: _Job, outcome: Result | BaseException) -> None:
        call = job.call
        call.seconds = job.ended - call.started
        if isinstance(outcome, Result):
            call.status, call.result = "done", outcome.text[:LONGEST_RESULT]
            call.value, call.sample, call.credit = outcome.value, outcome.sample, outcome.credit
            return
        if isinstance(outcome, UserError):
            text = outcome.text
        else:
            _log.debug("%s failed", call.name, exc_info=outcome)
            reason = str(outcome)[:300] or type(outcome).__name__
            text = Text(f"{call.name} failed: {reason}", f"{call.name} falhou: {reason}")
        call.status, call.result = "failed", text.of(self.turn.language)
        call.offline = isinstance(outcome, OfflineError)
        self.turn.needs_home_city |= isinstance(outcome, NeedsHomeCityError)


def _key(call: Call) -> str:
    return json.dumps([call.name, call.arguments], sort_keys=True)


def _copy_outcome(source: Call, target: Call) -> None:
    if source.status not in ("running", "awaiting"):
        for name in _OUTCOME.split():
            setattr(target, name, getattr(source, name))


def _filled(argument: Argument, results: Iterator[Call]) -> Argument:
    """The argument with the results of the calls inside it."""
    if not argument.parts:
        return argument
    values = [p if isinstance(p, str) else _value(next(results)) for p in argument.parts if p]
    text = "".join(map(str, values))
    return replace(argument, source=text, value=values[0] if len(values) == 1 else text)


def _value(call: Call) -> float | str:
    if isinstance(call.value, float) and call.value.is_integer():
        return int(call.value)
    return call.result if call.value is None else call.value


def _too_slow(tool: Tool) -> UserError:
    return UserError(
        f"{tool.name} gave no answer within {tool.seconds:g} s. Try again.",
        f"{tool.name} não respondeu em {tool.seconds:g} s. Tente de novo.",
    )
