"""Feeds shlex the pieces that lexing.yaml describes."""

import shlex

pieces = []


def lexing(piece, posix, punctuation_chars, whitespace_split):
    """A lexer cannot wait for more input, so each step reads all the text so far."""
    pieces.append(piece)
    lexer = shlex.shlex("".join(pieces), posix=posix, punctuation_chars=punctuation_chars)
    lexer.whitespace_split = whitespace_split
    tokens, complaint = [], None
    try:
        for token in lexer:
            tokens.append(token)
    except ValueError as error:  # An open quote or a last backslash, which a later piece may end.
        complaint = str(error)
    return tokens, complaint, lexer.lineno
