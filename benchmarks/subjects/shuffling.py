"""The shuffle of Fisher and Yates."""

from random import randrange


def shuffle(items):
    for last in reversed(range(1, len(items))):
        other = randrange(last + 1)
        items[last], items[other] = items[other], items[last]
    return items


def shuffling(size, times):
    return [shuffle(list(range(size))) for _ in range(times)]
