format: 1
name: Player
parameters:
  - name: plan
    choices: [free, paid]
  - name: network
    kind: environment
    choices: [wifi, offline, {name: captive, single: true}]
outcomes:
  - {name: stops, if: network == "offline" and plan == "free"}
  - {name: plays}
