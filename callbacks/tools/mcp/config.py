"""Reads the `mcpServers` JSON of Claude Desktop, Cursor and their like."""

import hashlib
import json
import os
import re
import shlex
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import json5
from pydantic import AliasChoices, BaseModel, Field, ValidationError

from callbacks.engine.text import Text, UserError
from callbacks.tools.decoding import text_of
from callbacks.tools.secrets import is_secret_name, secrets_in_setting, secrets_in_text

MAX_CHARACTERS = 200_000
MAX_SERVERS = 50
_VARIABLE = re.compile(r"\$\{(?:env:)?([\w:-]+?)(?::-([^}]*))?\}")
_CODE_FENCE = re.compile(r"^```\w*", re.MULTILINE)
EXAMPLE = '{"mcpServers": {"time": {"command": "uvx", "args": ["mcp-server-time"]}}}'


class Entry(BaseModel, coerce_numbers_to_str=True, populate_by_name=True):
    """One server as it was written."""

    command: str = ""
    args: list[str] = []
    env: dict[str, str | bool] = {}
    cwd: str = ""
    url: str = Field("", validation_alias=AliasChoices("url", "serverUrl", "httpUrl"))
    headers: dict[str, str] = {}
    type: str = ""
    disabled: bool = False
    timeout: float = Field(60, gt=0, allow_inf_nan=False)
    stays_local: bool = Field(False, validation_alias="staysLocal")


@dataclass(frozen=True, repr=False)
class ServerConfig:
    """One server with its variables filled in."""

    command: list[str]
    env: dict[str, str]
    cwd: str
    url: str
    headers: dict[str, str]
    seconds: float
    entry: Entry
    secrets: frozenset[str]
    problem: Text | None

    @classmethod
    def of(cls, entry: Entry) -> Self:
        places = {"userHome": str(Path.home()), "workspaceFolder": str(Path.cwd())}
        missing: list[str] = []
        secrets: set[str] = set()

        def look_up(found: re.Match[str]) -> str:
            name, value = found[1], os.environ.get(found[1], found[2])
            if name in places:
                return places[name]
            if value is None:
                missing.append(name)
            secrets.update(secrets_in_setting(name, value or ""))
            return found[0] if value is None else value

        def fill(value: str | bool) -> str:
            text = json.dumps(value) if isinstance(value, bool) else value
            return _VARIABLE.sub(look_up, re.sub(r"^~(?=/|$)", "${userHome}", text))

        command = [fill(word) for word in (*_words(entry), *entry.args)]
        env = {name: fill(value) for name, value in entry.env.items()}
        headers = {name: fill(value).strip() for name, value in entry.headers.items()}
        url, cwd = fill(entry.url).strip(), fill(entry.cwd)
        for name, value in (*env.items(), *headers.items()):
            secrets.update(secrets_in_setting(name, value))
        for text in (url, *command):
            secrets.update(secrets_in_text(text))
        secrets.update(
            v for flag, v in pairwise(command) if flag[:1] == "-" and is_secret_name(flag)
        )
        # Some apps count the limit in seconds and some in milliseconds.
        seconds = entry.timeout / 1000 if entry.timeout >= 5000 else entry.timeout
        problem = _problem(entry, missing)
        return cls(command, env, cwd, url, headers, seconds, entry, frozenset(secrets), problem)

    @property
    def address(self) -> str:
        return self.url or " ".join(self.command)

    @property
    def identity(self) -> str:
        """What trust is tied to: a new key keeps it, another program or address does not."""
        files = [Path(self.cwd, word).absolute() for word in self.command]
        found = [str(file) for file in files if os.path.exists(file)]  # noqa: PTH110 (never raises)
        settings = {name: value for name, value in self.env.items() if not is_secret_name(name)}
        parts = json.dumps([self.url, self.command, found, self.cwd, settings], sort_keys=True)
        return hashlib.sha256(parts.encode()).hexdigest()


def read_entries(file: Path) -> dict[str, Entry]:
    try:
        return parse_entries(text_of(file.expanduser()) or "")
    except OSError as error:
        raise UserError(
            f"Cannot read {file}: {error.strerror}. Check the path given to --mcp.",
            f"Não foi possível ler {file}: {error.strerror}. Confira o caminho passado a --mcp.",
        ) from None
    except UserError as error:
        raise UserError(f"{file}: {error.text.en}", f"{file}: {error.text.pt}") from None


def parse_entries(text: str) -> dict[str, Entry]:
    """No error quotes the text, which may hold secrets."""
    found = _decode(_CODE_FENCE.sub("", text.lstrip("\ufeff")))
    for key in ("mcp", "mcpServers", "servers"):
        if isinstance(found, dict) and not _is_entry(found.get(key)):
            found = found.get(key, found)
    if not isinstance(found, dict) or not any(map(_is_entry, found.values())):
        raise UserError(
            f"No server with a command or url was found. It should look like {EXAMPLE}",
            f"Nenhum servidor com command ou url foi encontrado. O formato é {EXAMPLE}",
        )
    if len(found) > MAX_SERVERS:
        raise _too_big()
    return {name: _entry(name, value) for name, value in found.items()}


def _decode(text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise _too_big() from None
    except json.JSONDecodeError as error:
        line = error.lineno
    if len(text) > MAX_CHARACTERS:
        raise _too_big()
    try:
        # Editors allow comments and trailing commas, and manuals leave out the outer braces.
        return json5.loads(f"{{{text}\n}}" if text.lstrip().startswith('"') else text)
    except (ValueError, RecursionError) as error:
        line = int(found[1]) if (found := re.match(r"<string>:(\d+)", str(error))) else line
    raise UserError(
        f"This is not valid JSON near line {line}. Check its commas, quotes and brackets.",
        f"O JSON é inválido perto da linha {line}. Confira as vírgulas, aspas e chaves.",
    )


def _is_entry(value: Any) -> bool:
    keys = ("command", "url", "serverUrl", "httpUrl")
    return isinstance(value, dict) and any(isinstance(value.get(key), str) for key in keys)


def _entry(name: str, value: Any) -> Entry:
    if isinstance(value, dict):
        value = {key: item for key, item in value.items() if item is not None}
    try:
        return Entry.model_validate(value)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, (name, *problem["loc"][:2])))
        raise UserError(
            f"{where} is not right: {problem['msg']}. Compare it with {EXAMPLE}",
            f"{where} não está certo: {problem['msg']}. Compare com {EXAMPLE}",
        ) from None


def _words(entry: Entry) -> list[str]:
    """Cursor takes a whole command line in `command`."""
    if entry.args or os.path.exists(entry.command):  # noqa: PTH110 (never raises)
        return [entry.command.strip()]
    try:
        return shlex.split(entry.command, posix=os.name != "nt")
    except ValueError:
        return [entry.command]


def _problem(entry: Entry, missing: list[str]) -> Text | None:
    if missing:
        return Text(
            f"The environment variable {missing[0]} is not set. Set it and start the app again.",
            f"A variável de ambiente {missing[0]} não existe. Defina-a e inicie o app de novo.",
        )
    if not entry.command.strip() and not entry.url.strip():
        return Text("Give it a command or a url.", "Informe um command ou uma url.")
    if entry.type == "sse":
        return Text(
            "The SSE transport is not supported. Use the server's streamable HTTP address.",
            "O transporte SSE não é aceito. Use o endereço HTTP (streamable) do servidor.",
        )
    return None


def _too_big() -> UserError:
    return UserError(
        f"This is too big. Keep only the mcpServers part, with at most {MAX_SERVERS} servers.",
        f"É grande demais. Deixe só a parte mcpServers, com no máximo {MAX_SERVERS} servidores.",
    )
