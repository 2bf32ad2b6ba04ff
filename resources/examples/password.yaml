format: 1
name: Password policy
description: Accepts 8 to 20 characters with a capital and a digit, typed the same way twice.
parameters:
  - name: password
    type: str
    categories:
      - name: Length
        choices:
          - {name: too short, error: true, where: len(password) < 8, outcome: wrong length}
          - {name: short, base: true, where: 8 <= len(password) < 12}
          - {name: long, properties: [isLong], where: 12 <= len(password) <= 20}
          - {name: too long, error: true, where: len(password) > 20, outcome: wrong length}
      - name: Capital
        choices:
          - name: first
            base: true
            where: matches(password, "[A-Z].*")
          - name: later
            where: matches(password, ".*[A-Z].*") and not matches(password, "[A-Z].*")
          - name: none
            error: true
            where: not matches(password, ".*[A-Z].*")
            outcome: too plain
      - name: Digit
        choices:
          - name: some
            base: true
            where: matches(password, ".*[0-9].*")
          - name: none
            error: true
            where: not matches(password, ".*[0-9].*")
            outcome: too plain
      - name: Symbol
        choices:
          - name: none
            base: true
            where: not matches(password, ".*[!#$%&*?].*")
          - name: some
            properties: [hasSymbol]
            where: matches(password, ".*[!#$%&*?].*")
  - name: confirmation
    type: str
    choices:
      - {name: same, base: true, where: confirmation == password}
      - {name: different, error: true, where: confirmation != password, outcome: mismatch}
      - {name: missing, error: true, absent: true, outcome: mismatch}
outcomes:
  - {name: strong, if: isLong and hasSymbol}
  - {name: accepted}
  - {name: wrong length}
  - {name: too plain}
  - {name: mismatch}
