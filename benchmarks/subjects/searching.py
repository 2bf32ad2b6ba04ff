"""Drives the pure-Python bisect_left."""

import sys
from importlib import import_module

sys.modules["_bisect"] = None
bisect = import_module("bisect")


def searching(items, wanted):
    return bisect.bisect_left(items, wanted)
