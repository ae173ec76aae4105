"""The two ways to this computer: Gradio's tunnel, and its address on the local network."""

import ipaddress
import secrets
import socket
import subprocess
import threading
import time
from concurrent.futures import Future, wait
from contextlib import suppress
from types import SimpleNamespace
from typing import Any

from gradio import networking, tunneling

from callbacks.addresses import LOOPBACK
from callbacks.engine.text import UserError
from callbacks.guardian import guarded
from callbacks.paths import data_folder

OPENING_SECONDS = 90
_LOOK_SECONDS = 0.5
_ANY_OTHER_HOST = ("192.0.2.1", 9)


class Tunnel:
    """Gradio's `share=True` would hide failures, could hang for ever and cannot be undone."""

    def __init__(self) -> None:
        self._token = secrets.token_urlsafe(32)
        self._is_closed = False

    def open(self, port: int) -> str:
        address: Future[str] = Future()
        threading.Thread(target=self._connect, args=[port, address], daemon=True).start()
        deadline = time.monotonic() + OPENING_SECONDS
        try:
            while not wait([address], _LOOK_SECONDS).done:
                if self.has_died():  # Gradio would spin on its closed output for half a minute.
                    raise ChildProcessError
                if time.monotonic() > deadline:
                    raise TimeoutError
            return address.result()
        except Exception as error:
            self.close()
            raise _not_opened(error) from None

    def has_died(self) -> bool:
        processes = [tunnel.proc for tunnel in self._programs()]
        return any(process and process.poll() is not None for process in processes)

    def close(self) -> None:
        self._is_closed = True
        for tunnel in self._programs():
            if process := tunnel.proc:
                tunnel.proc = None
                process.stdin.close()  # The guardian then ends the program.
                process.wait()

    def _programs(self) -> list[tunneling.Tunnel]:
        return [tunnel for tunnel in tunneling.CURRENT_TUNNELS if tunnel.share_token == self._token]

    def _connect(self, port: int, address: Future[str]) -> None:
        try:
            # Else Gradio writes it into the working directory.
            vars(networking)["CERTIFICATE_PATH"] = str(data_folder() / "tunnel-certificate.pem")
            # Gradio has no hook for how its program is started.
            vars(tunneling)["subprocess"] = SimpleNamespace(**vars(subprocess) | {"Popen": _start})
            url = networking.setup_tunnel(LOOPBACK, port, self._token, None, None)
            address.set_result(url.strip())
        except Exception as error:
            address.set_exception(error)
        if self._is_closed:
            self.close()


def _start(command: list[str], **settings: Any) -> subprocess.Popen[bytes]:
    """Under guard, so that no public address outlives a killed app."""
    return subprocess.Popen(
        guarded(command), stdin=subprocess.PIPE, start_new_session=True, **settings
    )


def _not_opened(error: Exception) -> UserError:
    if isinstance(error, TimeoutError):
        en = f"Gradio's tunnel gave no answer in {OPENING_SECONDS} s"
        pt = f"o túnel do Gradio não respondeu em {OPENING_SECONDS} s"
    elif isinstance(error, ChildProcessError):
        en, pt = "Gradio's tunnel program stopped", "o programa de túnel do Gradio parou"
    else:
        cause = (str(error).strip() or type(error).__name__).splitlines()[-1][-200:].rstrip(".")
        en, pt = f"Gradio's tunnel failed ({cause})", f"o túnel do Gradio falhou ({cause})"
    return UserError(
        f"There is no public link: {en}. The network or an antivirus may be blocking it. "
        "Try again, or share on the Wi-Fi instead.",
        f"Não há link público: {pt}. A rede ou um antivírus pode estar bloqueando. "
        "Tente de novo, ou compartilhe pelo Wi-Fi.",
    )


def local_address() -> str:
    """Connecting a datagram socket sends nothing: it only has the system choose a route."""
    with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect(_ANY_OTHER_HOST)
        address = ipaddress.ip_address(probe.getsockname()[0])
        if not address.is_global and not address.is_unspecified:
            return str(address)
    raise UserError(
        "This computer is on no private network. Join the visitors' Wi-Fi, then try again.",
        "Este computador não está em uma rede privada. Entre no Wi-Fi dos visitantes e tente "
        "de novo.",
    )
