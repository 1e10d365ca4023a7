"""A flood's edges in topological order: a pass over them does its work several times faster."""

from mmsat import buffers
from mmsat.buffers import Ints, Stack
from mmsat.verify.circuits import OWN
from mmsat.verify.flood import Flood


class Sweep:
    """Node `state * stride + event` is an event in a state. A last state is for having arrived.

    If there is a cycle, then `is_sorted` is false and the sweep is of no use.
    """

    def __init__(self, flood: Flood) -> None:
        self._sort(*self._list_edges(flood))

    def _list_edges(self, flood: Flood) -> tuple[Ints, Stack]:
        """Where each node's edges start, and their heads."""
        tables, links, starts, roles = flood.tables, flood.heads, flood.starts, flood.roles
        self.stride = len(roles)
        nodes = flood.width * self.stride
        first, heads = buffers.ints(nodes + 1, 0), Stack(min(4 * nodes, 1 << 30))
        for state in range(tables.states):
            for event in range(self.stride):
                row = state * 2 * OWN + roles[event]
                if tables.accepts[row]:
                    heads.push(tables.states * self.stride + event)
                for move in range(tables.first_move[row], tables.first_move[row + 1]):
                    rest = links[starts[move] + event]
                    while rest:
                        head = (rest if rest > 0 else links[-rest]) - 1
                        rest = 0 if rest > 0 else links[1 - rest]
                        heads.push(tables.state[move] * self.stride + head)
                first[state * self.stride + event + 1] = heads.size
        buffers.refill(first[tables.states * self.stride + 1 :], heads.size)
        return first, heads

    def _sort(self, first: Ints, heads: Stack) -> None:
        """Kahn's algorithm. It leaves out the edges that no path from state 0 takes."""
        waits, is_reached = buffers.ints(len(first) - 1, 0), buffers.octets(len(first))
        for edge in range(heads.size):
            waits[heads.items[edge]] += 1
        ready = buffers.ints(len(waits) + 1, 0)
        self.tails, self.heads = buffers.ints(heads.size, 0), buffers.ints(heads.size, 0)
        taken = count = self.size = 0
        for node in range(len(waits)):
            ready[count] = node
            count += waits[node] == 0
        while taken < count:
            node = ready[taken]
            taken += 1
            for edge in range(first[node], first[node + 1]):
                head = heads.items[edge]
                if node < self.stride or is_reached[node]:
                    is_reached[head] = True
                    self.tails[self.size], self.heads[self.size] = node, head
                    self.size += 1
                waits[head] -= 1
                if not waits[head]:
                    ready[count] = head
                    count += 1
        self.is_sorted = count == len(waits)

    def spread(self, marks: Ints) -> None:
        """Give each node the highest mark that leads to it."""
        tails, heads = self.tails, self.heads
        for edge in range(self.size):
            marks[heads[edge]] = max(marks[heads[edge]], marks[tails[edge]])
