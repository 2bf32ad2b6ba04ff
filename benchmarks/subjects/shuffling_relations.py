"""A fair shuffle of n items moves one at every step with chance 1/2 · 2/3 ··· (n-1)/n = 1/n.

The second rate is the significance level, which bounds the share of runs flagged by chance.
"""

from cpeditor.relations import ProbabilisticRelation

resting = ProbabilisticRelation(
    "some step leaves its item in place", of="shuffle", watch=["last", "other"], rates=(1 / 8, 0.05)
)


@resting.when(lambda call: len(call.inputs["items"]) == 8)
def swaps_an_item_with_itself(call):
    return any(state["other"] == state["last"] for state in call.states("other"))
