format: 1
name: Binary search
description: Looks for a key among even numbers. Its code has a fault that no answer shows.
parameters:
  - name: size
    type: int
    choices:
      - {name: negative, error: true, where: size < 0, outcome: refused}
      - {name: none, single: true, where: size == 0, outcome: absent}
      - {name: few, base: true, where: 0 < size < 50}
      - {name: many, where: size >= 50}
  - name: key
    type: int
    choices:
      - {name: below all, where: key < 0, outcome: absent}
      - {name: first, where: key == 0}
      - {name: inside, base: true, where: 0 < key < 2 * size - 2 and key % 2 == 0}
      - {name: in a gap, where: 0 < key < 2 * size - 2 and key % 2 == 1, outcome: absent}
      - {name: last, where: 0 < key == 2 * size - 2}
      - {name: above all, where: key > 0 and key > 2 * size - 2, outcome: absent}
outcomes:
  - {name: found, values: {result: true}}
  - {name: absent, values: {result: false}}
  - {name: refused, values: {raises: ValueError}}
