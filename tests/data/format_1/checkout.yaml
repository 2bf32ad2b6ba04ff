# Comments and layout are part of what a save keeps.
format: 1
name: Checkout
description: Paying for an order.
parameters:
  - name: payment   # short form
    aliases: [method]
    choices:
      - {name: card, base: true, weight: 3, aliases: [visa]}
      - name: voucher
        description: Prepaid.
        if: not large
        review: {status: questioned, comment: Still sold?, description: Ask sales.}
  - name: total
    description: With tax.
    type: decimal
    places: 1
    categories:
      - name: Size
        description: Decides the approval.
        ordered: true
        choices:
          - {name: negative, error: true, where: total < 0, outcome: rejected}
          - {name: zero, single: true, where: total == 0}
          - {name: small, base: true, where: 0 < total <= 500, values: [19.5]}
          - {name: large, properties: [large], where: total > 500, review: {status: agreed, of: 584b664a6fa9}}
  - name: approver
    kind: environment
    if: large
    choices: [online, away]
  - name: note
    choices:
      - {name: none, absent: true}
      - {name: "=formula", single: true, values: ["=1+1"]}

constraints:
  - name: Somebody approves
    description: From the terms of sale.
    rule: total.Size >= "large" => approver != "away"
    error: true
    outcome: rejected
    review: {status: agreed, comment: Checked with sales., of: 4c7e9ee6f91d}
outcomes:
  - {name: rejected, if: approver == "away", values: {status: 422}}
  - {name: held, if: applies(approver), values: {status: 202, queue: [a, 1]}}
  - {name: accepted, description: Paid at once., values: {status: 200}}
generation:
  description: Small enough to run on every commit.
  criterion: cbc
  seed: 7
  effort: quick
  errors: once
  count: 5
  include: [{payment: card, total.Size: large}]
  groups:
    - {columns: [payment, total.Size], strength: 2, description: Priced together.}
