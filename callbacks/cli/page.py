"""With no command: the page, and a link for visitors."""

import os
import threading
from dataclasses import dataclass
from getpass import getpass
from typing import Annotated

import typer

from callbacks.cli.common import Common
from callbacks.cli.declaring import option
from callbacks.engine.text import UserError
from callbacks.terminal.output import can_ask, words

PASSWORD_VARIABLE = "CALLBACK_CHAT_SHARE_PASSWORD"


@dataclass(frozen=True)
class Address:
    port: Annotated[
        int | None, option("--port", "The page's port.", "A porta da página.", "N", ge=1, le=65535)
    ] = None
    no_browser: Annotated[
        bool, option("--no-browser", "Do not open a browser.", "Não abre o navegador.")
    ] = False


@dataclass(frozen=True)
class Share:
    public: Annotated[
        bool,
        option(
            "--share",
            "Open a temporary public link for visitors.",
            "Abre um link público temporário para visitantes.",
        ),
    ] = False
    wifi: Annotated[
        bool,
        option(
            "--share-wifi",
            "Offer the visitors' page on the local network instead.",
            "Oferece a página dos visitantes na rede local, em vez do link público.",
        ),
    ] = False
    minutes: Annotated[
        int | None,
        option(
            "--share-minutes",
            "How long the link lasts: 120 unless set.",
            "Quanto tempo o link dura: 120, se não for indicado.",
            "N",
            ge=1,
        ),
    ] = None
    asks_password: Annotated[
        bool,
        option(
            "--share-password",
            f"Ask here for the visitors' password. {PASSWORD_VARIABLE} also sets it.",
            f"Pergunta aqui a senha dos visitantes. {PASSWORD_VARIABLE} também a define.",
        ),
    ] = False
    shared_tools: Annotated[
        list[str] | None,
        option(
            "--share-tool",
            "Let visitors use this tool of yours. May be repeated.",
            "Deixa os visitantes usarem esta ferramenta sua. Pode ser repetido.",
            "TOOL",
        ),
    ] = None
    turns_at_once: Annotated[
        int | None,
        option(
            "--turns-at-once",
            "How many visitors are answered at once: 1 unless set.",
            "Quantos visitantes são atendidos ao mesmo tempo: 1, se não for indicado.",
            "N",
            ge=1,
            le=64,
        ),
    ] = None


def serve(context: typer.Context, common: Common, address: Address, share: Share) -> None:
    if command := context.invoked_subcommand:
        if any(context.params.values()):
            raise UserError(
                f"Options go after the command's name: {command} … --model NAME.",
                f"As opções vêm depois do nome do comando: {command} … --model NOME.",
            )
        return
    is_shared = share.public or share.wifi
    if (share.minutes or share.asks_password) and not is_shared:
        raise UserError(
            "--share-minutes and --share-password need --share or --share-wifi.",
            "--share-minutes e --share-password precisam de --share ou --share-wifi.",
        )
    password = _password(share.asks_password)
    options = common.owners_options()

    from callbacks.ollama import Runtime
    from callbacks.preferences import Preferences
    from callbacks.terminal.progress import narrate
    from callbacks.tools import preload

    model = common.model or Preferences.load().model
    with common.shelf() as shelf, Runtime(model, context_tokens=common.context_tokens) as runtime:
        from callbacks import web
        from callbacks.web.sharing import USUAL_MINUTES, Limits, Sharing, Terms

        threading.Thread(target=preload, daemon=True).start()
        threading.Thread(target=narrate, args=[runtime], daemon=True).start()
        terms = Terms(share.wifi, share.minutes or USUAL_MINUTES, password) if is_shared else None
        limits = Limits(turns_at_once=share.turns_at_once or 1)
        with Sharing(runtime, shelf.enabled, limits) as sharing:
            sharing.offer.tick(share.shared_tools or ())
            web.serve(
                runtime,
                shelf,
                options,
                port=address.port,
                open_browser=not address.no_browser,
                sharing=sharing,
                share=terms,
            )


def _password(is_wanted: bool) -> str:
    """Never an argument, which other users and the shell's history could read."""
    password = os.environ.get(PASSWORD_VARIABLE, "").strip()
    if is_wanted and not password and can_ask():
        password = getpass(words("Password for visitors: ", "Senha dos visitantes: ")).strip()
    if is_wanted and not password:
        raise UserError(
            f"No password was given. Type one in a terminal, or set {PASSWORD_VARIABLE}.",
            f"Nenhuma senha foi dada. Digite uma no terminal, ou defina {PASSWORD_VARIABLE}.",
        )
    return password
