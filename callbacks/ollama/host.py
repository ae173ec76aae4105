"""The address of an Ollama server, from any spelling that `OLLAMA_HOST` allows."""

import ipaddress
import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from callbacks.addresses import LOOPBACK, is_loopback
from callbacks.engine.text import UserError

USUAL_PORT = 11434


@dataclass(frozen=True)
class Host:
    url: str
    is_loopback: bool
    token: str = field(default="", repr=False)

    @classmethod
    def parse(cls, spelling: str | None = None) -> "Host":
        """The given address, else `OLLAMA_HOST`, else the usual port on this machine."""
        text = _unquoted(spelling) if spelling else named_host()
        scheme, _, rest = text.rpartition("://")
        if _is_bare_ipv6(rest):
            rest = f"[{rest}]"
        try:
            default_port = {"": USUAL_PORT, "http": 80, "https": 443}[scheme.lower()]
            parts = urlsplit(f"//{rest}")
            port = parts.port or default_port
        except (KeyError, ValueError):
            shown = text.rpartition("@")[2]
            raise UserError(
                f"OLLAMA_HOST is “{shown}”, which is not an address. "
                "Write it like 127.0.0.1:11434 or https://ollama.example.com, or unset it.",
                f"OLLAMA_HOST vale “{shown}”, que não é um endereço. Escreva-o como "
                "127.0.0.1:11434 ou https://ollama.example.com, ou remova a variável.",
            ) from None

        # People set the variable for their server, where these mean "listen everywhere".
        name = parts.hostname or LOOPBACK
        name = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(name, name)
        scheme = scheme.lower() or "http"
        authority = f"[{name}]:{port}" if ":" in name else f"{name}:{port}"
        keeps_secrets = scheme == "https" or is_loopback(name)
        token = _unquoted(os.environ.get("OLLAMA_API_KEY", "")) if keeps_secrets else ""
        if not (token.isascii() and token.isprintable()):
            raise UserError(
                "OLLAMA_API_KEY holds characters that no key has. Copy the key again.",
                "OLLAMA_API_KEY tem caracteres que nenhuma chave tem. Copie a chave de novo.",
            )
        return cls(f"{scheme}://{authority}{parts.path.rstrip('/')}", is_loopback(name), token)


def named_host() -> str:
    return _unquoted(os.environ.get("OLLAMA_HOST", ""))


def _unquoted(value: str) -> str:
    return value.strip().strip("\"'")


def _is_bare_ipv6(text: str) -> bool:
    try:
        return ipaddress.ip_address(text).version == 6
    except ValueError:
        return False
