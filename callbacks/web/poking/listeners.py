"""Opens the dialog on a turn, and runs its experiments."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace

import gradio as gr

from callbacks.engine.record import Turn
from callbacks.engine.text import Text
from callbacks.failures import explain
from callbacks.saved.experiments import experiments_of, with_experiments
from callbacks.web import browser, dialog
from callbacks.web.chat_view import ChatView
from callbacks.web.conversations import Conversation
from callbacks.web.frames import Progress
from callbacks.web.page import LISTENER, warn
from callbacks.web.poking.experiment import Experiment, checked_edit
from callbacks.web.poking.tabs import TABS, Tab, links
from callbacks.web.runner import Job

GONE = Text(
    "That answer is no longer in the conversation. Reload the page.",
    "Essa resposta não está mais na conversa. Recarregue a página.",
)


class Poking:
    def __init__(self, view: ChatView) -> None:
        self._view = view
        view.render_actions = links
        window = dialog.new_dialog("poking")
        # "multiple": a click must not be dropped while the last one's answer is being stopped.
        opens = [view.log.expand, window.expand]
        gr.on(opens, self._open, None, window, trigger_mode="multiple", **LISTENER)
        window.apply(self._again, None, window, trigger_mode="multiple", **LISTENER)
        window.stop(view.stop_turn, **LISTENER)

    def _tab(self, click: gr.EventData, request: gr.Request) -> tuple[Tab | None, str]:
        """The tab that a click names, and the call's number if it names one."""
        index, name, call, *_ = [*dialog.sent(click, "value").split(maxsplit=3), "", "", ""]
        turns = list(self._view.conversation(request).turns)
        ended = {str(n): n for n, turn in enumerate(turns) if turn.status != "running"}
        if index not in ended or name not in TABS:
            warn(request, GONE)
            return None, ""
        language = browser.language_of(request)
        return Tab(name, turns[: ended[index] + 1], language, self._view.context_tokens), call

    def _open(self, click: gr.EventData, request: gr.Request) -> Iterator[dialog.Value]:
        tab, _ = self._tab(click, request)
        yield tab.opened() if tab else {}
        if tab and tab.name == "without-tools" and tab.kind not in experiments_of(tab.turn):
            yield from self._run(tab, "", "", request)

    def _again(self, click: gr.EventData, request: gr.Request) -> Iterator[dialog.Value]:
        tab, call = self._tab(click, request)
        if tab and tab.name == tab.kind:
            yield from self._run(tab, call, dialog.sent(click, "text"), request)
        else:
            yield {}

    def _run(self, tab: Tab, call: str, typed: str, request: gr.Request) -> Iterator[dialog.Value]:
        experiment, problem = Experiment(tab.turns), None
        waiting = Turn(question=tab.turn.question)
        try:
            if tab.kind == "what-if":
                experiment = replace(experiment, edit=checked_edit(tab.turn, call, typed))
            with self._view.changing(request) as conversation:
                yield tab.showing(waiting, Progress())
                job = Job(tab.turn.question, experiment.start)
                with closing(self._view.drive(conversation, job)) as steps:
                    for progress in steps:
                        yield tab.showing(experiment.outcome or waiting, progress)
                _attach(conversation, tab, experiment.outcome)
        except Exception as error:
            problem = explain(error)
        yield tab.showing(experiment.outcome, problem=problem)


def _attach(conversation: Conversation, tab: Tab, outcome: Turn | None) -> None:
    """Keep a whole answer with its turn, unless another tab has replaced that meanwhile."""
    turns = conversation.turns
    is_there = any(turn is tab.turn for turn in turns[tab.index : tab.index + 1])
    if outcome and outcome.status == "done" and is_there:
        turns[tab.index] = with_experiments(tab.turn, {tab.kind: outcome})
