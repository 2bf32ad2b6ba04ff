"""What runs inside the user's interpreter: Python 3.10 or later, and its standard library alone.

Imports here are relative, since the worker loads this package under a name of its own.
"""
