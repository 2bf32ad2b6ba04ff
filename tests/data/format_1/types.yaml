format: 1
name: Types
parameters:
  - name: n
    type: int
    choices:
      - {name: odd, where: n % 2 == 1 and -4 < n < -2}
      - {name: text, error: true, values: ["5"]}
  - name: x
    type: float
    choices:
      - {name: half, values: [0.5]}
      - {name: nothing, values: [null]}
  - name: day
    type: date
    choices:
      - {name: leap, where: day == date("2028-03-01") - 1}
  - name: on
    type: bool
    choices: [true, false]
  - name: s
    type: str
    choices:
      - {name: empty, where: len(s) == 0}
      - {name: accent, values: ["é, \"q\"\nz"]}
  - name: as typed
    choices: [no, 010, 1.10, null]
constraints:
  - rule: '`as typed` like "1.*" || `as typed` in ["010", "null"] => on && x != "nothing"'
