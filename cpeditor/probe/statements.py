"""What each statement of a file reads and writes, by name."""

from __future__ import annotations

import ast
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

_SCOPES = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp, ast.Lambda)


class Statement(NamedTuple):
    """A simple statement, or the head of a compound one. A name is `x` or `x.attribute`.

    A condition, or a `for`, has the lines of the `body` that it may enter. A `for` or
    `with` is met again after the lines that it `encloses`, but does not read again.
    """

    line: int
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    body: range | None
    is_condition: bool
    encloses: range = range(0)
    is_loop: bool = False
    alters: tuple[str, ...] = ()  # What it assigns to an item of.


@cache
def statements_in(path: str) -> dict[int, Statement]:
    return statements_of(Path(path).read_bytes())


@lru_cache(maxsize=4)
def statements_of(source: bytes | str) -> dict[int, Statement]:
    """By each line that it spans. Statements that share a line count as one."""
    table: dict[int, Statement] = {}
    for node in ast.walk(ast.parse(source)):
        if not isinstance(node, ast.stmt) or not (parts := _own_parts(node)):
            continue
        last = max(getattr(part, "end_lineno", node.lineno) for part in parts)
        reads, writes = _names(parts)
        first, block = node.lineno, getattr(node, "body", None)
        lines = range(block[0].lineno, block[-1].end_lineno + 1) if block else range(0)
        is_condition = isinstance(node, ast.If | ast.While)
        is_for = isinstance(node, ast.For | ast.AsyncFor)
        body = lines if is_condition or is_for else None
        encloses = range(0) if is_condition else lines
        is_loop = is_for or isinstance(node, ast.While)
        statement = Statement(first, reads, writes, body, is_condition, encloses, is_loop)
        if other := table.get(first):
            first, reads, writes = other.line, other.reads + reads, other.writes + writes
            statement = Statement(first, reads, writes, None, False, is_loop=other.is_loop)
        statement = statement._replace(alters=(*(other.alters if other else ()), *_altered(parts)))
        table.update(dict.fromkeys(range(first, last + 1), statement))
    return table


def _own_parts(node: ast.stmt) -> Sequence[ast.AST]:
    if isinstance(node, ast.If | ast.While):
        return [node.test]
    if isinstance(node, ast.For | ast.AsyncFor):
        return [node.iter, node.target]
    if isinstance(node, ast.With | ast.AsyncWith):
        return [p for item in node.items for p in (item.context_expr, item.optional_vars) if p]
    if isinstance(node, ast.Match):
        return [node.subject]
    return [] if hasattr(node, "body") else [node]


def _altered(parts: Sequence[ast.AST]) -> Iterator[str]:
    for node in (node for part in parts for node in ast.walk(part)):
        if isinstance(node, ast.Subscript) and not isinstance(node.ctx, ast.Load):
            yield ast.unparse(node).partition("[")[0]


def _names(parts: Sequence[ast.AST]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    found = [each for part in parts for each in _uses(part, frozenset())]
    reads = dict.fromkeys(name for name, is_written in found if not is_written)
    return tuple(reads), tuple(dict.fromkeys(name for name, is_written in found if is_written))


def _uses(node: ast.AST, hidden: frozenset[str]) -> Iterator[tuple[str, bool]]:
    """Each name, and whether it is written. `hidden` are a comprehension's or lambda's own."""
    if isinstance(node, _SCOPES):
        targets = [each.target for each in getattr(node, "generators", ())]
        own = [n.id for target in targets for n in ast.walk(target) if isinstance(n, ast.Name)]
        hidden |= {*own, *(n.arg for n in ast.walk(node) if isinstance(n, ast.arg))}
    if isinstance(node, ast.AugAssign):
        yield from ((name, False) for name, _ in _uses(node.target, hidden))
    is_written = isinstance(getattr(node, "ctx", None), ast.Store)
    if isinstance(node, ast.Name) and node.id not in hidden and node.id not in ("self", "cls"):
        yield node.id, is_written
    elif isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
        yield f"{node.value.id}.{node.attr}", is_written
    for child in ast.iter_child_nodes(node):
        yield from _uses(child, hidden)
