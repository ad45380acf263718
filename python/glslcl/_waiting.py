"""Lets Ctrl-C through while the device works.

Python handles signals only in its main thread and between calls, and OpenCL's waits cannot be
interrupted. So the main thread hands the work to another, and waits for that.
"""

import contextlib
import queue
import sys
import threading
from collections.abc import Callable
from typing import Any, TypeVar, cast

from . import _core

_T = TypeVar("_T")


class _Helper:
    def __init__(self) -> None:
        self.jobs: queue.SimpleQueue[Callable[[], object] | None] = queue.SimpleQueue()
        self.outcomes: queue.SimpleQueue[tuple[Any, BaseException | None]] = queue.SimpleQueue()
        threading.Thread(target=self._serve, name="glslcl", daemon=True).start()

    def _serve(self) -> None:
        while job := self.jobs.get():
            try:
                self.outcomes.put((job(), None))
            except BaseException as error:
                self.outcomes.put((None, error))
            del job  # and with it the caller's arrays

    def wait(self) -> tuple[Any, BaseException | None]:
        while True:  # a signal that another thread receives does not end a wait
            with contextlib.suppress(queue.Empty):
                return self.outcomes.get(timeout=0.1)


_idle: list[_Helper] = []


def interruptible(work: Callable[[], _T], stop: Callable[[], None] = lambda: None) -> _T:
    """Returns what `work` does. If that is interrupted it calls `stop`, and leaves it running."""
    _core.require_device()
    if threading.current_thread() is not threading.main_thread() or sys.is_finalizing():
        return work()
    helper = _idle.pop() if _idle else _Helper()
    try:
        helper.jobs.put(work)
        result, error = helper.wait()
    except BaseException:
        helper.jobs.put(None)
        stop()
        raise
    _idle.append(helper)
    if error:
        raise error
    return cast(_T, result)
