"""What heapq's comments promise of its two sift functions."""

from itertools import pairwise

from cpeditor.relations import Relation


def children(heap, position):
    return [child for child in (2 * position + 1, 2 * position + 2) if child < len(heap)]


def is_heap(heap, top):
    return all(heap[top] <= heap[child] and is_heap(heap, child) for child in children(heap, top))


def path_up(position, top):
    return [position, *path_up((position - 1) // 2, top)] if position > max(top, 0) else [position]


def is_below_a_larger_item(call):
    heap, top, position = (call.inputs[name] for name in ("heap", "startpos", "pos"))
    return position > top and heap[position] < heap[(position - 1) // 2]


def has_heaps_below(call):
    heap = call.inputs["heap"]
    return all(is_heap(heap, child) for child in children(heap, call.inputs["pos"]))


rising = Relation("an item rises past larger ones", of="_siftdown", watch=["pos"], exhaustive=True)


@rising.when(is_below_a_larger_item)
def moves_along_its_path(call):
    heap, top, position = (call.inputs[name] for name in ("heap", "startpos", "pos"))
    expected, path = list(heap), path_up(position, top)
    for child, parent in pairwise(path):
        if expected[parent] <= expected[child]:
            break
        expected[parent], expected[child] = expected[child], expected[parent]
    return call.after["heap"] == expected


@rising.when(lambda call: not is_below_a_larger_item(call))
def stays(call):
    return set(call.values("pos")) <= {call.inputs["pos"]} and (
        call.after["heap"] == call.inputs["heap"]
    )


descent = Relation("the gap follows smaller children to a leaf", of="_siftup", watch=["pos"])


@descent.always
def follows_smaller_children(call):
    heap, at = call.inputs["heap"], call.inputs["pos"]
    for position in call.values("pos"):
        if position != at:
            below = children(heap, at)
            if position not in below or heap[position] > min(heap[child] for child in below):
                return False
            at = position
    return not children(heap, at)


repair = Relation("two heaps and an item become one heap", of="_siftup")


@repair.when(has_heaps_below)
def gives_a_heap_of_the_same_items(call):
    before, after = call.inputs["heap"], call.after["heap"]
    return sorted(before) == sorted(after) and is_heap(after, call.inputs["pos"])
