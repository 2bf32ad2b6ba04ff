# No outcome is given for ordinary frames: what the unit does depends on the readings before.
format: 1
name: Thermostat
description: A controller with hysteresis and timers, for scenarios in which the room changes.
parameters:
  - name: mode
    choices:
      - {name: auto, base: true}
      - {name: heat}
      - {name: cool}
  - name: temperature
    description: In degrees Celsius. The goal is 21.
    kind: environment
    type: int
    choices:
      - {name: freezing, where: temperature < 5}
      - {name: cold, base: true, where: 5 <= temperature < 17}
      - {name: chilly, where: 17 <= temperature < 20}
      - {name: about right, where: 20 <= temperature <= 22}
      - {name: warm, where: 22 < temperature <= 25}
      - {name: hot, where: temperature > 25}
  - name: window
    kind: environment
    choices:
      - {name: closed, base: true}
      - {name: open}
  - name: occupied
    kind: environment
    type: bool
    choices:
      - {name: at home, base: true, values: [true]}
      - {name: away, values: [false]}
  - name: minutes
    description: Time since the reading before.
    kind: environment
    type: int
    choices:
      - {name: a moment, base: true, where: 1 <= minutes < 5}
      - {name: a while, where: 5 <= minutes < 30}
      - {name: long, where: minutes >= 30}
      - {name: none, error: true, where: minutes <= 0}
