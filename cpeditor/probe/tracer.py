"""The one tracer. A second `sys.settrace` would silence the first, so all records are made here.

`Meter` only counts lines, and ends a run that takes too many or too long. `Recorder` also keeps
arcs in coverage.py's form, definition-use pairs, and the values that each statement reads.
"""

from __future__ import annotations

import dis
import inspect
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import FrameType
from typing import Any

from .describing import brief
from .statements import Statement, statements_of

TRACE_CHARACTERS = 20_000

Spot = tuple[int, int]
_LINES_BETWEEN_CLOCKS = 512
_PAUSES = {dis.opmap.get(name) for name in ("YIELD_VALUE", "YIELD_FROM", "RESUME")}
_ENDINGS = (StopIteration, StopAsyncIteration)  # How `for` and `await` finish.
_UNKNOWN = object()


class Overrun(BaseException):
    """Not an `Exception`, so that the code's own handlers let it through."""


class Meter:
    _current: Meter | None = None

    def __init__(self, files: Sequence[str], seconds: float, most_lines: float) -> None:
        self._numbers = {file: number for number, file in enumerate(files)}
        self._deadline, self._most_lines = time.monotonic() + seconds, most_lines
        self.lines = 0
        self.overran = False

    @contextmanager
    def running(self) -> Iterator[None]:
        Meter._current = self
        threading.settrace(Meter._on_call_in_thread)
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(None)
            Meter._current = None

    @staticmethod
    def _on_call_in_thread(
        frame: FrameType, event: str, argument: Any
    ) -> Callable[..., Any] | None:
        """A thread may outlive the run that started it, and then work for later ones."""
        meter = Meter._current
        return meter._on_call(frame, event, argument) if meter else None

    def findings(self) -> dict[str, Any]:
        return {}

    def imported(self) -> None:
        """What runs from now on is the case's own doing."""

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Callable[..., Any] | None:
        return self.count if frame.f_code.co_filename in self._numbers else None

    def count(self, *_: object) -> None:
        self.lines += 1
        if not self.lines % _LINES_BETWEEN_CLOCKS:
            self.overran = self.lines > self._most_lines or time.monotonic() > self._deadline
            if self.overran:
                raise Overrun


class Recorder(Meter):
    def __init__(self, files: Sequence[str], seconds: float) -> None:
        super().__init__(files, seconds, float("inf"))
        self.arcs: list[set[tuple[int, int]]] = [set() for _ in files]
        self.pairs: set[tuple[str, Spot, Spot, bool | None]] = set()
        self.definitions: dict[object, Spot] = {}  # Of what outlives a call.
        self.trace: list[tuple[str, str]] = []
        self.room = TRACE_CHARACTERS
        self.entered: set[Spot] = set()  # The first line of each call.

    def imported(self) -> None:
        self.entered, self.trace, self.room = set(), [], TRACE_CHARACTERS

    def findings(self) -> dict[str, Any]:
        return {
            "lines": self.lines,
            "arcs": [sorted(each) for each in self.arcs],
            "entered": sorted(self.entered),
            "pairs": list(self.pairs),
            "trace": self.trace,
        }

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Callable[..., Any] | None:
        file = self._numbers.get(frame.f_code.co_filename)
        if file is None:
            return None
        return frame.f_trace or _Call(self, file, frame).on_event  # A generator keeps its own.


@cache
def _statements(path: str) -> dict[int, Statement]:
    return statements_of(Path(path).read_bytes())


class _Call:
    """A statement's uses and definitions are settled when it is left, and its outcome known."""

    def __init__(self, recorder: Recorder, file: int, frame: FrameType) -> None:
        code = frame.f_code
        self._recorder, self._file = recorder, file
        self._last = self._exit = -code.co_firstlineno
        # A comprehension or lambda is part of the statement that it is written in.
        is_inner = code.co_name.startswith("<") and code.co_name != "<module>"
        self._table = {} if is_inner else _statements(code.co_filename)
        self._locals = set(code.co_varnames).difference(code.co_cellvars)
        self._definitions: dict[object, Spot] = {}
        self._statement: Statement | None = None
        self._uses: list[tuple[str, Spot]] = []
        arguments = inspect.getargs(code)
        for name in filter(None, (*arguments.args, arguments.varargs, arguments.varkw)):
            self._define(frame, name, code.co_firstlineno)

    def on_event(self, frame: FrameType, event: str, argument: Any) -> None:
        recorder, line = self._recorder, frame.f_lineno
        recorder.count()
        if event == "line":
            recorder.arcs[self._file].add((self._last, line))
            if self._last < 0:
                recorder.entered.add((self._file, line))
            statement = self._table.get(line)
            is_repeated = line == self._last and statement and statement.is_loop
            if statement is not self._statement or is_repeated:
                self._leave(frame, line)
                self._enter(frame, statement)
            self._last = line
        elif event == "exception" and not issubclass(argument[0], _ENDINGS):
            self._abandon()
        elif event == "return" and frame.f_code.co_code[frame.f_lasti] not in _PAUSES:
            recorder.arcs[self._file].add((self._last, self._exit))
            self._leave(frame, 0)

    def _abandon(self) -> None:
        """A statement that raises defines nothing, and a condition that does has no outcome."""
        if statement := self._statement:
            self._statement = None if statement.is_condition else statement._replace(writes=())

    def _enter(self, frame: FrameType, statement: Statement | None) -> None:
        self._statement, self._uses = statement, []
        if statement is None:
            return
        is_again = self._last in statement.encloses
        if is_again and not statement.is_loop:
            self._statement = None
            return
        for name in () if is_again else statement.reads:
            definitions, key = self._home(frame, name)
            if key in definitions:
                self._uses.append((name, definitions[key]))
        recorder = self._recorder
        if recorder.room > 0 and frame.f_code.co_flags & inspect.CO_OPTIMIZED:
            place = f"{frame.f_code.co_name}:{statement.line}"
            values = " ".join(f"{name}={brief(_value(frame, name))}" for name, _ in self._uses)
            recorder.trace.append((place, values))
            recorder.room -= len(place) + len(values)

    def _leave(self, frame: FrameType, next_line: int) -> None:
        if (statement := self._statement) is None:
            return
        enters = statement.body is None or next_line in statement.body
        use, outcome = (self._file, statement.line), enters if statement.is_condition else None
        for name, definition in self._uses:
            self._recorder.pairs.add((name, definition, use, outcome))
        for name in statement.writes if enters or statement.is_condition else ():
            self._define(frame, name, statement.line)

    def _define(self, frame: FrameType, name: str, line: int) -> None:
        definitions, key = self._home(frame, name)
        definitions[key] = (self._file, line)

    def _home(self, frame: FrameType, name: str) -> tuple[dict[object, Spot], object]:
        """Where a variable's last definition is kept, and under what key."""
        if name in self._locals:
            return self._definitions, name
        owner, _, attribute = name.partition(".")
        key = (id(_value(frame, owner)), attribute) if attribute else (self._file, name)
        return self._recorder.definitions, key


def _value(frame: FrameType, name: str) -> object:
    owner, _, attribute = name.partition(".")
    value = frame.f_locals.get(owner, frame.f_globals.get(owner, _UNKNOWN))
    return inspect.getattr_static(value, attribute, _UNKNOWN) if attribute else value
