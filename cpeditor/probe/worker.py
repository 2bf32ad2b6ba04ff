"""Answers requests, which are pickled, with lines of JSON, which cannot carry code back."""

import json
import os
import pickle
import queue
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO

from .functions import FunctionDriver
from .loading import Code, Refusal
from .running import Driver, Order


def serve() -> None:
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # Whatever the code prints or reads must not touch the conversation.
    for descriptor in range(3):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    inbox: queue.SimpleQueue[Any] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox.put), daemon=True).start()
    own_id = os.getpid()

    def reply(message: object) -> None:
        if os.getpid() != own_id:  # The code forked, and its child got this far.
            os._exit(0)
        replies.write(json.dumps(message).encode() + b"\n")
        replies.flush()

    reply({"python": sys.version.split()[0]})
    setup = inbox.get()
    _limit_memory(setup["memory"] * 2**20)
    try:
        code = Code(setup["target"], setup["sources"], setup["tests"])
        reply({"files": code.files, "start": code.start})
        driver = _driver(code, setup)
        reply({"failure": driver.prepare(setup["patience"])})
    except Refusal as refusal:
        reply({"refusal": refusal.args})
        return
    while True:
        driver.run(Order(**inbox.get()), reply)


def _driver(code: Code, setup: dict[str, Any]) -> Driver:
    if not setup["tests"]:
        return FunctionDriver(code, setup["cases"])
    try:
        from .through_pytest import PytestDriver
    except ImportError:
        fix = "Install it there, or pick the interpreter that runs your tests."
        raise Refusal(f"{sys.executable} has no pytest.", fix) from None
    return PytestDriver(code, setup["cases"], setup["tests"], setup["model"])


def _listen(requests: BinaryIO, deliver: Callable[[Any], None]) -> None:
    """If cpeditor itself is killed, this process and its children end too."""
    with suppress(EOFError, OSError):
        while True:
            deliver(pickle.load(requests))
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def _limit_memory(size: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # A tighter limit is in force.
            resource.setrlimit(resource.RLIMIT_DATA, (size, size))
