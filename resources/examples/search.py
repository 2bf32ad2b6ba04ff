"""The code that search.yaml describes. Every answer is right, but one line is wrong on purpose."""


def search(size, key):
    """Whether the key is among the first `size` even numbers: 0, 2, 4 and so on."""
    if size < 0:
        raise ValueError("the size is negative")
    return contains(list(range(0, 2 * size, 2)), key)


def contains(items, key):
    low, high = 0, len(items)
    while low < high:
        middle = (low + high) // 2
        if items[middle] == key:
            return True
        if items[middle] < key:
            low = low + 1  # The planted fault: it should be middle + 1.
        else:
            high = middle
    return False
