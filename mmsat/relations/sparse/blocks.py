"""What a choice of sources says about each location's writes."""

from mmsat import buffers
from mmsat.buffers import Ints
from mmsat.kinds import INITIAL, NO_SOURCE, NONE, READ, WRITE
from mmsat.relations.sparse.edges import Edges
from mmsat.relations.sparse.links import Links
from mmsat.trace.columns import Trace


class Blocks:
    """A block is a write and the chain of read-modify-writes on it: nothing can come between them.

    A slot names a write: its event, or `trace.size + location` for an initial write.

    Attributes:
        sources: as given. `follows` is the same, but a write that is held in its place counts
            there as an update of the write before it; see `holding`. It leaves out the reads that
            have no place among the writes.
        holds_writes: whether `follows` has a write that reads nothing.
        first_reader: by slot; `next_reader` leads on to the rest, in the order of the trace.
        successor: by slot, the read-modify-write that reads it, or NONE.
        head: for a write, the first event of its block; NONE for any other event.
        final_writes: for each location with a `final`, the events that write that value.
        final_heads: by location, the head of the only block that ends in that value, or NONE.
    """

    def __init__(self, trace: Trace, sources: Ints, follows: Ints) -> None:
        self.trace = trace
        self.sources = sources
        self.follows = follows
        slots = trace.size + trace.location_count
        self.first_reader = buffers.ints(slots, NONE)
        self.next_reader = buffers.ints(trace.size, 0)
        self.successor = buffers.ints(slots, NONE)
        self.head = buffers.ints(trace.size, 0)
        self.holds_writes = False
        self._list_readers()
        self._follow_chains()
        self.final_writes = self._find_final_writes() if trace.finals else {}
        self.final_heads = buffers.ints(trace.location_count if trace.finals else 0, NONE)
        self._find_final_heads()

    def followed_slot(self, read: int) -> int:
        source = self.follows[read]
        return self.trace.size + self.trace.location[read] if source == INITIAL else source

    def _list_readers(self) -> None:
        for event in range(self.trace.size - 1, -1, -1):
            writes = self.trace.kind[event] & WRITE
            self.head[event] = event if writes else NONE
            if self.follows[event] != NO_SOURCE:
                slot = self.followed_slot(event)
                self.next_reader[event] = self.first_reader[slot]
                self.first_reader[slot] = event
                if writes:
                    self.successor[slot] = event
                    self.holds_writes |= not self.trace.kind[event] & READ

    def _follow_chains(self) -> None:
        # A chain that loops has no head. Its edges form a cycle, so it is never scheduled.
        for event in range(self.trace.size):
            if self.successor[event] != NONE and self.follows[event] < 0:
                link = self.successor[event]
                while link != NONE:
                    self.head[link] = event
                    link = self.successor[link]

    def _find_final_writes(self) -> dict[int, list[int]]:
        writes: dict[int, list[int]] = {}
        values = buffers.longs(self.trace.location_count)
        for location, value, _ in self.trace.finals:
            writes[location] = []
            values[location] = value
        for event in range(self.trace.size):
            location = self.trace.location[event]
            if self.head[event] != NONE and self.trace.stored[event] == values[location]:
                writes.get(location, []).append(event)
        return writes

    def _find_final_heads(self) -> None:
        for location, writes in self.final_writes.items():
            tails = [write for write in writes if self.successor[write] == NONE]
            if len(tails) == 1:
                tail = tails[0]
                self.final_heads[location] = self.head[tail]

    def tail(self, slot: int) -> int:
        """The last write of the block that `slot` heads."""
        while self.successor[slot] != NONE:
            slot = self.successor[slot]
        return slot

    def starts_block(self, event: int) -> bool:
        """Whether `event` heads a block that is free to move, as an initial write's is not."""
        return self.head[event] == event and self.follows[event] == NO_SOURCE

    def is_open_order(self, slot: int, write: int) -> bool:
        """Whether `slot` is before `write` by a choice, and not by its place in a block."""
        if slot >= self.trace.size or self.head[slot] == self.head[write]:
            return False
        return self.starts_block(self.head[slot])

    def share_group(self, first: int, second: int) -> bool:
        if len(self.trace.group):
            return self.trace.group[first] == self.trace.group[second]
        return first == second

    def is_final_head(self, event: int) -> bool:
        """Whether its block is the only one that ends in the location's final value."""
        return len(self.final_heads) > 0 and self.final_heads[self.trace.location[event]] == event

    def add_edges(self, edges: Edges, links: Links, forwarding: bool, grouped: bool) -> None:
        """Add all that the sources demand, short of an order between blocks."""
        for event in range(self.trace.size):
            source = self.follows[event]
            if source == NO_SOURCE:
                continue
            writes = self.trace.kind[event] & WRITE
            own_write = (
                links.own_write[event] if forwarding and self.trace.kind[event] & READ else NONE
            )
            if own_write != NONE and own_write != source:
                edges.add(own_write, event)
            if source != INITIAL and (own_write != source or writes):
                edges.add(source, event)
            update = self.successor[self.followed_slot(event)]
            if update not in (NONE, event) and not (grouped and self.share_group(update, event)):
                edges.add(event, update)
                if writes:  # two updates of one write: each would have to come first
                    edges.add(update, event)
        self._put_initial_blocks_first(edges)
        if self.trace.finals:
            self._put_final_blocks_last(edges)

    def _put_initial_blocks_first(self, edges: Edges) -> None:
        size = self.trace.size
        relays = buffers.ints(self.trace.location_count, NONE)
        for location in range(self.trace.location_count):
            tail = self.tail(size + location)
            reader = self.first_reader[tail]
            if tail < size:
                relays[location] = edges.relay_after(tail, tail)
            elif reader != NONE:
                relays[location] = edges.relay(reader)
            while reader != NONE:
                edges.add(reader, relays[location])
                reader = self.next_reader[reader]
        for event in range(size):
            if self.starts_block(event):
                relay = relays[self.trace.location[event]]
                if relay != NONE:
                    edges.add(relay, event)

    def _put_final_blocks_last(self, edges: Edges) -> None:
        """Where only one block ends in the final value. The scheduler sees to the other cases."""
        for event in range(self.trace.size):
            if self.starts_block(event):
                ending = self.final_heads[self.trace.location[event]]
                if ending != NONE and ending != event:
                    edges.add(event, ending)
