"""Running cases against a function, each in a fresh import of the user's code."""

from __future__ import annotations

import hashlib
import inspect
from collections.abc import Callable, Iterator
from copy import deepcopy
from difflib import get_close_matches
from importlib import import_module
from itertools import islice
from typing import Any

from .describing import described, place_of, raised
from .expectations import judged
from .loading import Code, Refusal
from .running import KEPT_CHARACTERS, Frame, Order, Output, Reply, seed_for
from .tracer import Meter, Overrun

_MOST_YIELDS = 10_000
_SHOWN_CHARACTERS = 300
_WORST_LAST = ("ran", "passed", "failed")


class FunctionDriver:
    def __init__(self, code: Code, cases: list[list[dict[str, Any]]]) -> None:
        self._code, self._cases = code, cases
        self._positional: list[str] = []

    def prepare(self, seconds: float) -> str:
        try:
            with Meter(self._code.files, seconds, float("inf")).running():
                function = self._function()
        except Refusal:
            raise
        except BaseException as error:
            is_slow = isinstance(error, Overrun)
            return (f"Not done in {seconds:g} s" if is_slow else raised(error)) + place_of(error)
        parameters = inspect.signature(function).parameters.values()
        self._positional = [each.name for each in parameters if each.kind == each.POSITIONAL_ONLY]
        given = {name for case in self._cases for frame in case for name in frame["inputs"]}
        unknown = sorted(given.difference(each.name for each in parameters))
        if unknown and not any(each.kind == each.VAR_KEYWORD for each in parameters):
            raise Refusal(
                f"{self._code.name} has no parameter {unknown[0]!r}.",
                "Inputs are passed by name. Rename it in the model, or write a small function "
                "that takes the model's parameters and calls yours.",
            )
        return ""

    def run(self, order: Order, reply: Reply) -> None:
        self._code.mutate(order.mutant)
        reply({})
        for position, case in enumerate(order.cases):
            tracer, output = order.tracer(self._code.files, position), Output()
            status, detail, results = "import failed", "", list[str]()
            self._code.forget()
            try:
                with output.capturing(), tracer.running():
                    function = self._function()
                    status = "failed"
                    status, detail = self._feed(function, self._cases[case], results)
            except BaseException as error:
                detail = raised(error) + place_of(error)
                results.append(raised(error))
            if tracer.overran:
                status, detail = "timed out", detail.replace("Overrun", "Still running")
            everything = "\0".join([status, *results, str(output.checksum)])
            message = {"result": hashlib.sha256(everything.encode(errors="replace")).hexdigest()}
            if order.mutant is None:
                message |= {"status": status, "detail": detail[:KEPT_CHARACTERS]}
                message |= {"output": output.start.decode(errors="replace"), **tracer.findings()}
            reply(message)

    def _function(self) -> Callable[..., Any]:
        """For `Class.method`, the method of a new instance."""
        self._code.forget()
        found: Any = import_module(self._code.module)
        for name in self._code.name.split("."):
            if not hasattr(found, name):
                near = get_close_matches(name, dir(found), 1)
                fix = f"Did you mean {near[0]!r}?" if near else "Check the name."
                raise Refusal(f"{self._code.module} has no {self._code.name!r}.", fix)
            is_method = inspect.isfunction(inspect.getattr_static(found, name, None))
            found = getattr(found() if inspect.isclass(found) and is_method else found, name)
        if not callable(found):
            raise Refusal(f"{self._code.name!r} cannot be called.", "Name a function.")
        return found  # type: ignore[no-any-return]

    def _feed(
        self, function: Callable[..., Any], case: list[dict[str, Any]], results: list[str]
    ) -> tuple[str, str]:
        """The worst step's status and detail; of equals, the first failure or else the last."""
        seed_for(case)
        status, detail = "ran", ""
        for step, fields in enumerate(case, 1):
            frame = Frame(**fields)
            inputs, value, error = deepcopy(frame.inputs), None, None
            try:
                value = self._call(function, inputs)
                did = f"returned {described(value)}"
            except Overrun:
                raise
            except BaseException as caught:
                error, did = caught, f"raised {raised(caught)}"
            results += [did, described(inputs)]  # A function may change its arguments.
            verdict, expected = judged(frame, value, error)
            if status != "failed":
                status = max(status, verdict, key=_WORST_LAST.index)
                place = place_of(error) if error and verdict == "failed" else ""
                detail = (
                    f"step {step} " * (len(case) > 1) + did[:_SHOWN_CHARACTERS] + place + expected
                )
        return status, detail

    def _call(self, function: Callable[..., Any], inputs: dict[str, Any]) -> object:
        named = {name: value for name, value in inputs.items() if name not in self._positional}
        value = function(*(inputs[name] for name in self._positional if name in inputs), **named)
        if inspect.iscoroutine(value):
            import asyncio

            value = asyncio.run(value)
        return list(islice(value, _MOST_YIELDS)) if isinstance(value, Iterator) else value
