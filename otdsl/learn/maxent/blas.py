"""One thread for linear algebra while any fit is running.

A fit multiplies long, thin matrices many times over. Threads gain nothing there, and on a busy machine they spend
ten times as long waiting for one another.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from threading import Lock
from typing import Any

_lock = Lock()
_restore = ExitStack()
_fits = 0


@cache
def _controller() -> Any:
    from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped, unused-ignore]

    return ThreadpoolController()


@contextmanager
def one_thread() -> Iterator[None]:
    """The limit is the whole process's, so the first fit to start sets it and the last to end lifts it."""
    global _fits
    with _lock:
        if not _fits:
            _restore.enter_context(_controller().limit(limits=1, user_api="blas"))
        _fits += 1
    try:
        yield
    finally:
        with _lock:
            _fits -= 1
            if not _fits:
                _restore.close()
