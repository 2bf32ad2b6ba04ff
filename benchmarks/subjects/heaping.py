"""Drives the pure-Python heapq."""

import sys
from importlib import import_module

sys.modules["_heapq"] = None
heapq = import_module("heapq")


def heaping(items, steps):
    """What each step returns, and the heap that is left."""
    heap = list(items)
    heapq.heapify(heap)
    return [getattr(heapq, name)(heap, *arguments) for name, *arguments in steps], heap
