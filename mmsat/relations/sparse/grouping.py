"""Counting sort: the one way that indices are put in order of a small key."""

from mmsat import buffers
from mmsat.buffers import Ints


class Groups:
    """The items with key k are `items[start[k] : start[k + 1]]`."""

    start: Ints
    items: Ints


def group(items: Ints, keys: Ints, key_count: int) -> Groups:
    """`items`, stably ordered by `keys`, which has one entry for each."""
    start = buffers.ints(key_count + 2, 0)
    grouped = buffers.ints(len(items), 0)
    for index in range(len(keys)):
        start[keys[index] + 2] += 1
    for key in range(key_count):
        start[key + 2] += start[key + 1]
    for index in range(len(keys)):
        cursor = keys[index] + 1
        grouped[start[cursor]] = items[index]
        start[cursor] += 1
    groups = Groups()
    groups.start = start
    groups.items = grouped
    return groups


def indices(count: int) -> Ints:
    numbers = buffers.ints(count, 0)
    for index in range(count):
        numbers[index] = index
    return numbers


def sorted_by(items: Ints, column: Ints, key_count: int) -> Ints:
    """`items`, stably ordered by their entries in `column`."""
    return group(items, buffers.gather(column, items), key_count).items
