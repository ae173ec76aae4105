"""The owner's Tools section: the shelf, and beside it a bench for whatever is being done."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import gradio as gr
from markupsafe import Markup

from callbacks.engine.text import Language, Text, UserError
from callbacks.engine.tool import Tool
from callbacks.failures import explain
from callbacks.tools.made import Catalogue, Recipe
from callbacks.tools.naming import tool_name
from callbacks.tools.shelf import Shelf
from callbacks.web import browser
from callbacks.web.chat_view import ChatView
from callbacks.web.page import LISTENER, warn
from callbacks.web.render.html import Child, join, tag
from callbacks.web.workshop import servers
from callbacks.web.workshop.controls import (
    CANCEL,
    EVERY_CLICK,
    Action,
    bench,
    button,
    place,
    problem,
    row,
)
from callbacks.web.workshop.editor import TITLES, Editor
from callbacks.web.workshop.shelf import TOOLS, refresh_examples, shelf_list
from callbacks.web.workshop.trial import Trial, trial_form

MAKE = Text("Make a tool of your own", "Crie sua própria ferramenta")
USES = {
    "lookup": Text(
        "A price list, a timetable, a staff list", "Preços, horários, uma lista de nomes"
    ),
    "formula": Text("A tip, a body mass index", "Uma gorjeta, um índice de massa corporal"),
    "web": Text("A site that answers with text or data", "Um site que responde com texto ou dados"),
}
MCP_USE = Text("Tools written for other apps", "Ferramentas feitas para outros aplicativos")
TRY = Text("Try", "Testar")
EDIT = Text("Edit", "Editar")
DELETE = Text("Delete", "Apagar")
SAVED = Text("Saved. The model can use it now.", "Salva. O modelo já pode usá-la.")
DELETE_LOSES = Text(
    "This cannot be undone. A spreadsheet's original file is not touched.",
    "Não dá para desfazer. O arquivo original de uma planilha não é alterado.",
)
REMOVE_LOSES = Text(
    "The server stops, and its configuration is forgotten.",
    "O servidor para, e sua configuração é esquecida.",
)
POLL_SECONDS = 1


def _start(language: Language) -> Markup:
    def offer(title: Text, use: Text, action: str, **fields: str) -> Markup:
        words = join(tag("b", "", title.of(language)), tag("span", "hint", use.of(language)))
        return button(words, action, "offer", **fields)

    offers = (offer(title, USES[kind], "new", kind=kind) for kind, title in TITLES.items())
    server = offer(servers.ADD_TITLE, MCP_USE, "paste")
    return bench("start", MAKE.of(language), tag("div", "offers", *offers, server))


def _confirmation(action: Action, verb: Text, loss: Text, key: str, then: str) -> Markup:
    name, language = action.fields[key], action.language
    return bench(
        f"{then} {name}",
        f"{verb.of(language)} {name}?",
        tag("div", "hint", loss.of(language)),
        row(
            button(verb.of(language), then, "danger", **{key: name}),
            button(CANCEL.of(language), "close"),
        ),
    )


def _made(recipe: Recipe, tool: Tool) -> bool:
    if isinstance(recipe, Catalogue):
        return tool.source == "catalogue"
    return tool.source in ("sheet", "formula", "web") and tool.name == tool_name(recipe.name)


def _recipe_buttons(name: str, language: Language) -> Markup:
    return join(
        button(EDIT.of(language), "edit", recipe=name),
        button(DELETE.of(language), "ask_to_delete", recipe=name),
    )


class ToolsSection:
    def __init__(self, view: ChatView, shelf: Shelf) -> None:
        self._view, self._shelf = view, shelf
        self._editor = editor = Editor(shelf)
        self._trials: dict[str, Trial] = {}
        """Each browser's latest."""
        self._actions: dict[str, Callable[[Action], Markup | None]] = {
            "switch": lambda a: shelf.switch(a.fields["tool"], bool(a.fields["on"])),
            "close": self._close,
            "new": editor.new,
            "edit": editor.edit,
            "upload": editor.upload,
            "save": self._save,
            "ask_to_delete": lambda a: _confirmation(a, DELETE, DELETE_LOSES, "recipe", "delete"),
            "delete": self._delete,
            "try": lambda a: trial_form(self._tool(a), a.language),
            "run": self._run,
            "allow": self._decide,
            "deny": self._decide,
            "paste": lambda a: servers.paste_form("", a.language),
            "connect": self._connect,
            "trust": self._trust,
            "restart": lambda a: shelf.mcp.restart(a.fields["server"]),
            "ask_to_remove": lambda a: _confirmation(
                a, servers.REMOVE, REMOVE_LOSES, "server", "remove"
            ),
            "remove": self._remove,
        }
        """Each returns what the bench shows next, or None to leave it."""

        with view.page.section("tools", TOOLS) as section, gr.Row(elem_id="workshop"):
            working, listed = place("bench"), place("shelf")
            timer = gr.Timer(POLL_SECONDS, active=False)
        view.page.on_show(self._open, [working])
        view.page.on_show(self._show, [listed, timer])
        gr.on([section.select, timer.tick], self._show, None, [listed, timer], **LISTENER)
        gr.on(
            [working.submit, listed.submit],
            self._act,
            None,
            [working, listed, timer],
            **EVERY_CLICK,
        )
        refresh_examples(view)

    def _open(self, request: gr.Request) -> Markup:
        return _start(browser.language_of(request))

    def _show(self, request: gr.Request) -> tuple[Child, Any]:
        """The shelf now. The page goes on asking while a server starts."""
        language = browser.language_of(request)
        try:
            starting = any(server.state == "starting" for server in self._shelf.mcp.statuses())
            return self._list(language), gr.update(active=starting)
        except UserError as error:
            return problem(error.text, language), gr.update(active=False)

    def _list(self, language: Language) -> Markup:
        shelf = self._shelf
        recipes, statuses = shelf.store.recipes(), shelf.mcp.statuses()

        def controls(tool: Tool) -> Markup:
            return row(
                servers.trust_controls(statuses, tool.name, language),
                button(TRY.of(language), "try", tool=tool.name),
                *(_recipe_buttons(r.name, language) for r in recipes if _made(r, tool)),
            )

        broken = (
            tag(
                "article",
                "tool",
                tag("b", "name", name),
                tag("div", "remark is-failed", error.text.of(language)),
                row(_recipe_buttons(name, language)),
            )
            for name, error in shelf.store.problems().items()
        )
        return join(
            servers.server_list(statuses, language),
            tag("section", "stack", *broken),
            shelf_list(shelf.all(), {tool.name for tool in shelf.enabled()}, language, controls),
        )

    def _act(self, event: gr.EventData, request: gr.Request) -> tuple[Any, ...]:
        action = Action.of(event, request)
        try:
            shown = self._actions[action.name](action)
        except Exception as error:
            warn(request, explain(error))
            shown = _start(action.language)
        return shown or gr.skip(), *self._show(request)

    def _close(self, action: Action) -> Markup:
        self._editor.discard(action)
        self._trials.pop(browser.id_of(action.request), None)
        return _start(action.language)

    def _save(self, action: Action) -> Markup:
        try:
            tools = self._editor.save(action)
        except Exception as error:
            return self._editor.form(action.fields, action.language, explain(error))
        saved = tag("div", "remark is-ready", SAVED.of(action.language), role="status")
        return trial_form(tools[-1], action.language, news=saved)

    def _delete(self, action: Action) -> Markup:
        self._shelf.store.delete(action.fields["recipe"])
        return _start(action.language)

    def _tool(self, action: Action) -> Tool:
        name = action.fields["tool"]
        for tool in self._shelf.all():
            if tool.name == name:
                return tool
        raise UserError(f"{name} is no longer on the shelf.", f"{name} não está mais na lista.")

    def _run(self, action: Action) -> Markup:
        options = replace(self._view.conversation(action.request).options, language=action.language)
        trial = Trial(self._tool(action), action.fields, options)
        self._trials[browser.id_of(action.request)] = trial
        return trial_form(trial.tool, action.language, trial)

    def _decide(self, action: Action) -> Markup:
        # Taken out first, so that two tabs cannot both run it.
        if not (trial := self._trials.pop(browser.id_of(action.request), None)):
            return trial_form(self._tool(action), action.language)
        trial.decide(action.fields["call"], action.name == "allow")
        self._trials.setdefault(browser.id_of(action.request), trial)
        return trial_form(trial.tool, action.language, trial)

    def _connect(self, action: Action) -> Markup:
        pasted = action.fields["configuration"]
        try:
            self._shelf.mcp.add(pasted)
        except UserError as error:
            return servers.paste_form(pasted, action.language, error.text)
        return _start(action.language)

    def _trust(self, action: Action) -> None:
        fields = action.fields
        self._shelf.mcp.trust(fields["server"], fields["tool"] or None, bool(fields["on"]))

    def _remove(self, action: Action) -> Markup:
        self._shelf.mcp.remove(action.fields["server"])
        return _start(action.language)
