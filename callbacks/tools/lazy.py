"""Work that is too slow for start-up, done once by whichever thread needs it first."""

import threading
from collections.abc import Callable
from functools import cache
from typing import TypeVar

T = TypeVar("T")


def once(load: Callable[[], T]) -> Callable[[], T]:
    lock, cached = threading.Lock(), cache(load)

    def get() -> T:
        with lock:
            return cached()

    return get
