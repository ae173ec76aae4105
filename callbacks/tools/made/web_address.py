"""A web address with named inputs as a tool. It only ever makes a GET."""

import json
import re
from html.parser import HTMLParser
from urllib.parse import quote, urlsplit

from callbacks.engine.text import UserError
from callbacks.engine.tool import Arguments, Context, Result, Tool
from callbacks.tools.decoding import decode
from callbacks.tools.fetch import fetch, refuse_with_sample_data
from callbacks.tools.naming import plain_name, required, tool_name

MAX_VALUE_LENGTH = 500
_INPUT = re.compile(r"\{([^{}]*)\}")


def web_address_tool(name: str, address: str, description: str) -> Tool:
    host = _host_of(address := address.strip())
    inputs = list(dict.fromkeys(map(plain_name, _INPUT.findall(address))))

    def run(arguments: Arguments, context: Context) -> Result:
        refuse_with_sample_data(context)
        url = _INPUT.sub(lambda match: _encoded(str(arguments[plain_name(match[1])])), address)
        return Result(_readable(fetch(url, context), host), credit=host)

    return Tool(
        tool_name(name),
        description or f"Get {name}.",
        required(inputs, "string"),
        run,
        source="web",
        sends_out=True,
    )


def _host_of(address: str) -> str:
    try:
        parts = urlsplit(address)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or re.search(r"[{}\\]", _INPUT.sub("", address)):
        raise UserError(
            "That is not a web address. Write one like https://example.com/find?name={name}.",
            "Isso não é um endereço da web. Use algo como https://example.com/busca?nome={nome}.",
        )
    if "{" in parts.netloc:
        raise UserError(
            "An input cannot be part of the site's name. Put it after the first / or ?.",
            "Uma entrada não pode fazer parte do nome do site. Ponha-a depois da primeira / ou ?.",
        )
    return str(parts.hostname)


def _encoded(value: str) -> str:
    # Dots alone would step out of the path, encoded or not.
    if not value.strip(". ") or len(value) > MAX_VALUE_LENGTH:
        raise UserError(
            f"A value for the address is empty, only dots or over {MAX_VALUE_LENGTH} characters.",
            f"Um valor está vazio, só tem pontos ou passa de {MAX_VALUE_LENGTH} caracteres.",
        )
    return quote(value, safe="")


class _PageText(HTMLParser):
    def __init__(self, html: str) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.feed(html)

    def handle_data(self, data: str) -> None:
        if not self.cdata_elem:  # Set inside scripts and styles.
            self.pieces += data.split()


def _readable(body: bytes, host: str) -> str:
    text = decode(body) or ""
    if not text.strip():
        raise UserError(
            f"{host} sent no text. Use an address that returns text, JSON or a page.",
            f"{host} não enviou texto. Use um endereço que devolva texto, JSON ou uma página.",
        )
    if re.match(r"\s*<(?:!doctype html|html)", text, re.I):
        return " ".join(_PageText(text).pieces)
    try:
        return json.dumps(json.loads(text), ensure_ascii=False)
    except (ValueError, RecursionError):
        return text.strip()
