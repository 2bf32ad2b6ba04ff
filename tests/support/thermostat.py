"""A model for scenarios, whose fixed input is tied to the environment by a condition."""

THERMOSTAT = """\
format: 1
name: Thermostat
parameters:
  - name: target
    type: int
    categories:
      - name: Level
        choices:
          - {name: cool, where: 5 <= target < 18}
          - {name: warm, where: 18 <= target <= 30}
          - {name: absurd, error: true, where: target > 30}
  - name: mode
    choices: [eco, comfort]
  - name: room
    kind: environment
    type: int
    categories:
      - name: Reading
        choices:
          - {name: below, where: 5 <= room < target}
          - {name: equal, where: room == target}
          - {name: above, where: target < room <= 40}
  - name: window
    kind: environment
    choices: [shut, tilted, open]
constraints:
  - rule: mode != "eco" or window != "open"
outcomes:
  - {name: heating, if: room.Reading == "below" and window == "shut"}
  - {name: idle}
"""
