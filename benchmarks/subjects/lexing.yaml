format: 1
name: shlex
description: A command line that arrives piece by piece, for a lexer whose options stay fixed.
parameters:
  - name: posix
    type: bool
    choices:
      - {name: POSIX, base: true, values: [true]}
      - {name: legacy, values: [false]}
  - name: punctuation_chars
    type: bool
    choices:
      - {name: plain, base: true, values: [false]}
      - {name: shell operators, values: [true]}
  - name: whitespace_split
    type: bool
    choices:
      - {name: at any symbol, base: true, values: [false]}
      - {name: at spaces only, values: [true]}
  - name: piece
    kind: environment
    type: str
    choices:
      - {name: word, base: true, values: [ab]}
      - {name: space, values: [" "]}
      - {name: newline, values: ["\n"]}
      - {name: single quote, values: ["'"]}
      - {name: double quote, values: ['"']}
      - {name: backslash, values: ['\']}
      - {name: comment, values: ["#"]}
      - {name: operator, values: ["|"]}
      - {name: symbol, values: ["$"]}
