format: 1
name: textwrap.wrap
description: Wraps a paragraph into lines. The choices come from the library's documentation.
parameters:
  - name: text
    type: str
    choices:
      - {name: words, base: true, values: [The quick brown fox jumps over the lazy dog]}
      - {name: long word, values: [An incomprehensibilities list]}
      - {name: hyphens, values: [A well-thought-out state-of-the-art plan--or not]}
      - {name: sentences, values: ["It rains. We stay in! Do you? Yes."]}
      - {name: tabs and newlines, values: ["one\ttwo\nthree\tfour five"]}
      - {name: outer spaces, values: ["   padded   on both   sides   "]}
      - {name: empty, single: true, values: [""]}
  - name: width
    type: int
    choices:
      - {name: too narrow for indent and placeholder, single: true, where: 1 <= width <= 6}
      - {name: narrow, where: 7 <= width <= 10}
      - {name: medium, base: true, where: 11 <= width <= 25}
      - {name: wide, where: width > 25}
      - {name: not positive, error: true, where: width <= 0}
  - name: initial_indent
    type: str
    choices:
      - {name: none, base: true, absent: true}
      - {name: bullet, values: ["* "]}
  - name: subsequent_indent
    type: str
    choices:
      - {name: none, base: true, absent: true}
      - {name: spaces, values: ["  "]}
  - name: max_lines
    type: int
    choices:
      - {name: any, base: true, absent: true}
      - {name: at most one, where: max_lines <= 1}
      - {name: several, where: max_lines >= 2}
  - name: expand_tabs
    type: bool
    choices:
      - {name: default, base: true, absent: true}
      - {name: changed, values: [false]}
  - name: replace_whitespace
    type: bool
    choices:
      - {name: default, base: true, absent: true}
      - {name: changed, values: [false]}
  - name: drop_whitespace
    type: bool
    choices:
      - {name: default, base: true, absent: true}
      - {name: changed, values: [false]}
  - name: break_long_words
    type: bool
    choices:
      - {name: default, base: true, absent: true}
      - {name: changed, values: [false]}
  - name: break_on_hyphens
    type: bool
    choices:
      - {name: default, base: true, absent: true}
      - {name: changed, values: [false]}
  - name: fix_sentence_endings
    type: bool
    choices:
      - {name: default, base: true, absent: true}
      - {name: changed, values: [true]}
