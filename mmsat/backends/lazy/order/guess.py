"""A guess at the order of the writes. A poor one costs time, never a verdict."""

from mmsat import buffers
from mmsat.buffers import Ints, Stack
from mmsat.kinds import NONE
from mmsat.relations.sparse import grouping
from mmsat.relations.sparse.blocks import Blocks
from mmsat.trace.columns import Trace


class Guess:
    """The order in which the scheduler takes up events, and how sure it is of it.

    Attributes:
        goals: the events to place first, in this order.
        keys: by write, twice the middle of the time that it is thought to stay current. Of two
            writes whose times overlap, the one with the lower key needs to move least to be first.
        moments: by goal, twice the time at which it is taken up. Mostly these are the keys.
        rivals: by head, its location's head with the next lower key; empty if not to be heeded.
    """

    goals: Ints
    keys: Ints
    moments: Ints
    rivals: Ints

    def after(self, first: Ints) -> "Guess":
        """This guess, but with the events `first` placed before any other goal."""
        goals = buffers.ints(len(first) + len(self.goals), 0)
        for index in range(len(goals)):
            goals[index] = first[index] if index < len(first) else self.goals[index - len(first)]
        return _guess(goals, self.keys, self.rivals)

    def by_location(self, trace: Trace) -> "Guess":
        goals = grouping.sorted_by(self.goals, trace.location, trace.location_count)
        return _guess(goals, self.keys, self.rivals)

    def with_rivals(self, trace: Trace, blocks: Blocks) -> "Guess":
        rivals = buffers.ints(trace.size, NONE)
        latest = buffers.ints(trace.location_count, NONE)
        goals = self.goals
        by_key = buffers.gather(goals, in_order(buffers.gather(self.keys, goals)))
        for index in range(len(by_key)):
            write = by_key[index]
            if blocks.starts_block(write):
                rivals[write] = latest[trace.location[write]]
                latest[trace.location[write]] = write
        guess = _guess(goals, self.keys, rivals)
        guess.moments = self.moments
        return guess


def no_guess(trace: Trace) -> Guess:
    nothing = buffers.ints(0, 0)
    return _guess(nothing, buffers.ints(trace.size, 0), nothing)


def guess_from(times: Ints, trace: Trace, blocks: Blocks, kinds: int) -> Guess:
    """Take up the events of these kinds in the order of their keys. Uses up `times`."""
    writes = Stack(trace.size)
    keys = Stack(trace.size)
    highest = 0
    for event in range(trace.size):
        if trace.kind[event] & kinds:
            last = times[event]
            reader = blocks.first_reader[event]
            while reader != NONE:
                last = max(last, times[reader])
                reader = blocks.next_reader[reader]
            writes.push(event)
            keys.push(times[event] + last)
            highest = max(highest, times[event] + last)
    for index in range(writes.size):
        times[writes.items[index]] = keys.items[index]
    goals = grouping.group(writes.used(), keys.used(), highest + 1).items
    return _guess(goals, times, buffers.ints(0, 0))


def punctual(events: Ints, times: Ints, blocks: Blocks) -> Guess:
    """Take up all `events` in their order, that of `times`. A head's key is its block's."""
    keys, moments = buffers.copy(times), buffers.ints(len(times), 0)
    for event in range(len(times)):
        source = blocks.follows[event]
        if source >= 0 and blocks.head[source] != NONE:
            keys[source] = max(keys[source], times[event])
            keys[blocks.head[source]] = max(keys[blocks.head[source]], times[event])
    for event in range(len(times)):
        keys[event] += times[event]
        moments[event] = 2 * times[event]
    guess = _guess(events, keys, buffers.ints(0, 0))
    guess.moments = moments
    return guess


def in_order(times: Ints) -> Ints:
    highest = 0
    for event in range(len(times)):
        highest = max(highest, times[event])
    return grouping.group(grouping.indices(len(times)), times, highest + 1).items


def _guess(goals: Ints, keys: Ints, rivals: Ints) -> Guess:
    # A constructor would box each array, which is a tenth of the time of a small check.
    guess = Guess()
    guess.goals = goals
    guess.keys = guess.moments = keys
    guess.rivals = rivals
    return guess
