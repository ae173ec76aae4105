"""A link's life, from opening to its end."""

import math
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import Literal, Self

import segno
from starlette.middleware import Middleware

from callbacks.addresses import LOOPBACK, free_port
from callbacks.engine.options import Options
from callbacks.engine.text import Text
from callbacks.engine.tool import Tool
from callbacks.failures import explain
from callbacks.ollama import Runtime
from callbacks.web.server import launch
from callbacks.web.sharing import network
from callbacks.web.sharing.app import visitor_page
from callbacks.web.sharing.door import Door
from callbacks.web.sharing.gate import Entrance, Gate
from callbacks.web.sharing.guests import Guests
from callbacks.web.sharing.offer import Offer
from callbacks.web.sharing.terms import Limits, Terms, seconds_in
from callbacks.web.sharing.turns import VisitorRunner

ENDED = Text("The link has been ended.", "O link foi encerrado.")
EXPIRED = Text("The link has ended: its time is up.", "O link foi encerrado: o tempo acabou.")
BROKE = Text(
    "The link has ended: its tunnel closed. Open a new one, or share on the Wi-Fi.",
    "O link foi encerrado: o túnel caiu. Abra outro, ou compartilhe pelo Wi-Fi.",
)
_WATCH_SECONDS = 0.5
_SPARE_THREADS = 100
_CLOSING_SECONDS = 10
# Gradio builds a page in global state.
_building = threading.Lock()


class Link:
    def __init__(self, sharing: "Sharing", terms: Terms, owners: Options) -> None:
        limits = sharing.limits
        options = Options(
            sample_data=owners.sample_data,
            native_tools=owners.native_tools,
            max_tokens=limits.tokens_per_pass,
            max_rounds=limits.rounds,
        )
        self.is_wifi = terms.wifi
        self.stage: Literal["opening", "open", "ended"] = "opening"
        self.reason = ENDED
        """Why it ended."""
        self.door = Door(terms.password, limits)
        self.guests = Guests(options, limits)
        self.runner = VisitorRunner(sharing.runtime, sharing.offer, limits, sharing.owner_is_busy)
        self._sharing = sharing
        self._language = owners.language
        self._entrance = Entrance(self.door, self.guests, limits)
        self._tunnel = network.Tunnel()
        self._over = threading.Event()
        self._lock = threading.Lock()
        self.last_for(terms.minutes)
        self.thread = threading.Thread(target=self._live, name="shared-link", daemon=True)

    @property
    def address(self) -> str:
        return self._entrance.address

    @property
    def seconds_left(self) -> float:
        return max(0, self._ends - time.time())

    def last_for(self, minutes: float | None) -> None:
        # By the wall clock, which goes on while a laptop sleeps.
        self._ends = time.time() + seconds_in(minutes)

    def end(self, reason: Text = ENDED) -> None:
        """Nobody gets in from now on. The server then stops in the background."""
        with self._lock:
            if self._over.is_set():
                return
            self._over.set()
            self._entrance.address, self.reason = "", reason
        self._tunnel.close()
        self.guests.dismiss()
        self.stage = "ended"
        print(reason.of(self._language), flush=True)

    def _live(self) -> None:
        with ExitStack() as stack:
            try:
                self._open(stack)
                while not self._over.wait(_WATCH_SECONDS):
                    self.guests.expire()
                    if not self.seconds_left:
                        self.end(EXPIRED)
                    elif self._tunnel.has_died():
                        self.end(BROKE)
            except Exception as error:
                self.end(explain(error))

    def _open(self, stack: ExitStack) -> None:
        limits = self._sharing.limits
        host = network.local_address() if self.is_wifi else LOOPBACK
        port = free_port(host)
        with _building:
            page = visitor_page(self.guests, self.runner, self._sharing.offer, limits)
        stack.callback(page.blocks.close, verbose=False)
        address = launch(
            page,
            port,
            host=host,
            hosts=["*"],  # The gate checks the host, once the tunnel has named it.
            middleware=[Middleware(Gate, self._entrance)],
            queue_size=limits.requests_waiting,
            max_threads=limits.line + limits.turns_at_once + _SPARE_THREADS,
            state_session_capacity=limits.conversations,
            show_error=False,
        )
        if not self.is_wifi and not self._over.is_set():
            address = self._tunnel.open(port)
        with self._lock:
            if self._over.is_set():
                return
            self._entrance.address, self.stage = address.rstrip("/"), "open"
        self._announce()

    def _announce(self) -> None:
        """In the terminal too, for an owner with no browser open."""
        address, minutes = self.address, math.ceil(self.seconds_left / 60)
        heading = Text(f"For visitors, for {minutes} min", f"Para visitantes, por {minutes} min")
        print(f"{heading.of(self._language)}: {address}", flush=True)
        if sys.stdout.isatty():
            segno.make_qr(address).terminal(compact=True)


class Sharing:
    """At most one link at a time, and none until `start`."""

    def __init__(
        self, runtime: Runtime, tools: Callable[[], Sequence[Tool]], limits: Limits | None = None
    ) -> None:
        self.runtime = runtime
        self.offer = Offer(tools)
        self.limits = limits or Limits()
        self.link: Link | None = None
        self.owner_is_busy: Callable[[], bool] = lambda: False
        self._lock = threading.Lock()

    def start(self, terms: Terms, owners: Options) -> Link:
        """Returns at once. A link that is already there stays as it is."""
        with self._lock:
            if self.link is None or self.link.stage == "ended":
                self.link = Link(self, terms, owners)
                self.link.thread.start()
            return self.link

    def is_open(self) -> bool:
        return self.link is not None and self.link.stage == "open"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if link := self.link:
            was_open = link.stage == "open"
            link.end()
            link.thread.join(_CLOSING_SECONDS if was_open else 0)
