"""Two ways to say that a search is binary: probe by probe, and by the count of probes."""

from math import ceil, floor, log2

from cpeditor.relations import Relation

halving = Relation("each probe halves the range", of="bisect_left", watch=["lo", "hi", "mid"])


@halving.when(lambda call: len(call.inputs["a"]) > 0)
def leaves_at_most_half(call):
    return all(
        max(at["mid"] - at["lo"], at["hi"] - at["mid"] - 1) <= (at["hi"] - at["lo"]) / 2
        for at in call.states("mid")
    )


counting = Relation("probes are logarithmic", of="bisect_left", watch=["mid"])


@counting.when(lambda call: call.inputs["lo"] == 0 and call.inputs["hi"] is None)
def halves_the_answers_down_to_one(call):
    halvings = log2(len(call.inputs["a"]) + 1)
    return floor(halvings) <= len(call.values("mid")) <= ceil(halvings)
