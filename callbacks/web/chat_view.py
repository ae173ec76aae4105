"""The chat and its three panels. Every app, the owner's or a visitor's, is built around one."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import gradio as gr
from gradio.blocks import Block
from markupsafe import Markup

from callbacks.engine.chat import Chat
from callbacks.engine.events import Finished
from callbacks.engine.text import Language, Text, UserError
from callbacks.failures import explain
from callbacks.web import browser
from callbacks.web.conversations import Conversation, Conversations
from callbacks.web.examples import welcome
from callbacks.web.frames import FRAME_SECONDS, Progress, Throttle, frame
from callbacks.web.page import LISTENER, Page, html, warn
from callbacks.web.render.panels import PANELS
from callbacks.web.runner import Job, Runner, Waiting

CHAT = Text("Chat", "Conversa")
MESSAGE = Text("Message", "Mensagem")
PROMPT = Text("Ask a question…", "Faça uma pergunta…")
SEND = Text("Send", "Enviar")
STOP = Text("Stop", "Parar")
RETRY = Text("Retry", "Repetir")
CLEAR = Text("Clear", "Limpar")
BUSY = Text(
    "An answer is still on its way. Wait for it, or press Stop.",
    "Ainda há uma resposta a caminho. Espere por ela, ou clique em Parar.",
)

# Long enough for a turn that was just stopped to let go.
_HANDOVER_SECONDS = 0.5

Frame = dict[Block, Any]


class ChatView:
    def __init__(
        self,
        page: Page,
        conversations: Conversations,
        runner: Runner,
        max_characters: int = 20_000,
    ) -> None:
        self.page = page
        self.conversations = conversations
        self.runner = runner
        self.max_characters = max_characters
        self.render_card: Callable[[Conversation, Language], Markup] = lambda *_: Markup()
        """What `card` shows in each frame."""
        self.render_actions: Callable[[int, Language], Markup] = lambda *_: Markup()
        """Stands under the selected turn, whose index it gets, once that has ended."""
        self.restore: Callable[[Conversation, gr.Request], None] = lambda *_: None
        """Called before a conversation is used."""
        self.keep: Callable[[Conversation, gr.Request], None] = lambda *_: None
        """Called when a conversation's turns may have changed, before the page shows that."""
        with page.section("chat", CHAT), gr.Row(elem_id="stage"):
            with gr.Column(elem_id="talk", min_width=340):
                self._lay_out_chat()
            with gr.Column(elem_id="panels", min_width=340):
                self.panels = []
                for panel in PANELS:
                    fold = gr.Accordion(elem_id=panel.name, elem_classes="step")
                    with page.label(fold, label=panel.title):
                        self.panels.append(html())
        self.outputs: list[Block] = [self.log, self.card, *self.panels]
        """What `frame` and `play` fill."""
        self.turn_ended = self.log.stop
        """An event to listen to, like `button.click`."""
        self._listen()

    def _lay_out_chat(self) -> None:
        label = self.page.label
        self.log = html(
            [],
            html_template="<div class='log' role='log' tabindex='0'>${value.join('')}</div>",
            script=Path(__file__).with_name("chat_view.js").read_text(encoding="utf-8"),
            elem_id="log",
        )
        # Above the message box, for what a turn asks of the user.
        with gr.Column(elem_id="prompts") as self.prompts:
            self.card = html(elem_id="card")
        with gr.Row(elem_id="composer"):
            box = gr.Textbox(
                show_label=False, container=False, max_lines=6, autofocus=True, elem_id="message"
            )
            self.message = label(box, label=MESSAGE, placeholder=PROMPT)
            self._send = label(gr.Button(variant="primary", elem_id="send"), value=SEND)
            self._stop = label(gr.Button(elem_id="stop"), value=STOP)
        with gr.Row(elem_id="toolbar") as self.toolbar:
            self._retry = label(gr.Button(elem_id="retry", elem_classes="quiet"), value=RETRY)
            self._clear = label(gr.Button(elem_id="clear", elem_classes="quiet"), value=CLEAR)

    def _listen(self) -> None:
        self.page.on_show(self.show, self.outputs)
        sends = [self.message.submit, self._send.click]
        typed = self.on_turn(sends, self._ask, self.message, "(text) => draft.send(text)")
        again = self.on_turn([self._retry.click], self.ask_again, js="() => draft.resend()")
        for turn in (typed, again):
            turn.then(None, js="() => draft.settle()")
        self.on_turn([self.log.submit], self._ask_example)
        self._stop.click(self.stop_turn, **LISTENER)
        self._clear.click(self._clear_turns, None, self.outputs, **LISTENER)
        self.log.select(self._select, None, self.outputs, **LISTENER)

    def on_turn(
        self,
        triggers: list[Any],
        run: Callable[..., Iterator[Frame]],
        inputs: Any = None,
        js: str | None = None,
    ) -> Any:
        """Listen with a generator function that yields from `play`."""
        return gr.on(
            triggers, run, inputs, self.outputs, js=js, trigger_mode="multiple", **LISTENER
        )

    @property
    def context_tokens(self) -> int | None:
        model = self.runner.runtime.model
        return model.context_tokens if model else None

    def conversation(self, request: gr.Request) -> Conversation:
        conversation = self.conversations.of(browser.id_of(request))
        self.restore(conversation, request)
        return conversation

    def frame(
        self, conversation: Conversation, language: Language, progress: Progress | None = None
    ) -> Frame:
        log, panels = frame(conversation, language, progress or Progress(), self.render_actions)
        log = log or [welcome(self.runner.tools(conversation), language)]
        card = self.render_card(conversation, language)
        return {self.log: log, self.card: card, **dict(zip(self.panels, panels, strict=True))}

    def show(self, request: gr.Request) -> Iterator[Frame]:
        """The conversation as it is, followed to the end of a turn that is under way."""
        conversation = self.conversation(request)
        conversation.configure(language=browser.language_of(request))
        while conversation.busy.locked():
            yield self.frame(conversation, conversation.options.language)
            time.sleep(FRAME_SECONDS)
        yield self.frame(conversation, conversation.options.language)

    def play(self, request: gr.Request, job: Job) -> Iterator[Frame]:
        """Run a turn and yield its frames."""
        conversation = self.conversation(request)
        try:
            with self.changing(request), closing(self.drive(conversation, job)) as steps:
                conversation.selected = None
                for progress in steps:
                    yield self.frame(conversation, conversation.options.language, progress)
        except Exception as error:
            warn(request, explain(error))
        yield self.frame(conversation, conversation.options.language)

    @contextmanager
    def changing(self, request: gr.Request) -> Iterator[Conversation]:
        """The conversation, for one user at a time. Raises `UserError` if it is busy."""
        conversation = self.conversation(request)
        conversation.configure(language=browser.language_of(request))
        if not conversation.busy.acquire(timeout=_HANDOVER_SECONDS):
            raise UserError(BUSY.en, BUSY.pt)
        try:
            yield conversation
        finally:
            try:
                self.keep(conversation, request)
            finally:
                conversation.busy.release()

    def drive(self, conversation: Conversation, job: Job) -> Generator[Progress, None, None]:
        """Run the job until it ends or is stopped, pausing whenever a frame is due."""
        self._check_length(job.question)
        conversation.stop.clear()
        began, throttle = time.monotonic(), Throttle()
        with closing(self.runner.run(conversation, job)) as events:
            for event in events:
                if conversation.stop.is_set():
                    return
                seconds = int(time.monotonic() - began)
                if isinstance(event, Waiting):
                    yield Progress(event.reason, seconds, job.question)
                elif not isinstance(event, Finished) and throttle.due(conversation.last):
                    yield Progress(seconds=seconds)

    def _check_length(self, question: str) -> None:
        if len(question) > self.max_characters:
            raise UserError(
                f"This message has {len(question)} characters, and the limit is "
                f"{self.max_characters}. Shorten it and send it again.",
                f"Esta mensagem tem {len(question)} caracteres, e o limite é "
                f"{self.max_characters}. Encurte o texto e envie de novo.",
            )

    def _nothing(self) -> Frame:
        return {self.log: gr.skip()}

    def _ask(self, typed: str | None, request: gr.Request) -> Iterator[Frame]:
        if isinstance(typed, str) and (question := typed.strip()):
            yield from self.play(request, Job(question, lambda chat: chat.stream(question)))
        else:
            yield self._nothing()

    def _ask_example(self, click: gr.EventData, request: gr.Request) -> Iterator[Frame]:
        yield from self._ask(click.value, request)

    def ask_again(self, request: gr.Request) -> Iterator[Frame]:
        if last := self.conversation(request).last:
            yield from self.play(request, Job(last.question, Chat.retry))
        else:
            yield self._nothing()

    def stop_turn(self, request: gr.Request) -> None:
        self.conversation(request).stop.set()

    def _clear_turns(self, request: gr.Request) -> Frame:
        conversation = self.conversation(request)
        conversation.clear()
        self.keep(conversation, request)
        return self.frame(conversation, browser.language_of(request))

    def _select(self, click: gr.EventData, request: gr.Request) -> Frame:
        conversation = self.conversation(request)
        indexes = {str(index): index for index in range(len(conversation.turns))}
        conversation.selected = indexes.get(str(click.value))
        return self.frame(conversation, browser.language_of(request))
