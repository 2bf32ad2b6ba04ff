"""What must happen inside search.py, whatever it answers."""

from itertools import pairwise

from cpeditor.relations import MetamorphicRelation, Relation

halving = Relation("halving", of="contains", watch=["low", "high", "middle"], exhaustive=True)


@halving.when(lambda call: len(call.inputs["items"]) > 0)
def each_look_halves_the_range(call):
    sizes = (state["high"] - state["low"] for state in call.states("middle"))
    return all(after <= before // 2 for before, after in pairwise(sizes))


@halving.when(lambda call: len(call.inputs["items"]) == 0)
def nothing_is_looked_at(call):
    return not call.values("middle")


def mirrored(inputs):
    yield {"items": [-item for item in reversed(inputs["items"])], "key": -inputs["key"]}


mirroring = MetamorphicRelation(
    "mirroring",
    of="contains",
    follow_ups=mirrored,
    holds=lambda first, further: first.output == further.output,
)
