"""What a processor's accesses reach once they take effect: one memory, or one for each thread."""

from mmsat import buffers
from mmsat.kinds import NONE
from mmsat.workloads.machines.network import Conflicts, Network
from mmsat.workloads.machines.run import Run

_SLOWNESS = 16  # a lag within the window would look like reads that ran early


class Storage:
    """One memory. Every thread sees a write at once, which leaves fences nothing to do here."""

    def __init__(self, run: Run) -> None:
        self.memory = buffers.longs(run.memory_size)

    def load(self, thread: int, location: int, latest: bool) -> int:
        """With `latest`, the value is the last that any thread has stored."""
        return self.memory[location]

    def store(self, thread: int, location: int, value: int, mask: int) -> None:
        """Only one memory can store some of a location's bits."""
        self.memory[location] = self.memory[location] & ~mask | value & mask

    def release(self, thread: int) -> None:
        """What the thread has read or written so far will arrive before its later writes."""

    def flush(self, thread: int) -> None:
        """Bring what the thread has read or written to all the others."""


class Propagation(Storage):
    """Writes reach threads at different times, after Sarkar and others' machine for POWER (2011).

    A location's writes are ordered as they take effect, and a replica keeps the latest that it got.
    A write needs the barriers of its thread, and those that came with the writes that its thread
    read. So a chain of reads-from and orderings that starts at a fence never outruns what came
    before that fence: POWER's cumulativity, and C's happens-before.

    Attributes:
        seen: by thread, the list of all that it has read or written.
        barriers: by thread, the list of those that its next write needs.
    """

    def __init__(self, run: Run, cumulative: bool) -> None:
        # An update that releases and flushes sends three messages, and makes six links at most.
        messages = 3 * run.history.capacity
        self.network = Network(Conflicts.LATEST_WINS, run, messages, _SLOWNESS * run.window)
        self.cumulative = cumulative
        self.latest = buffers.ints(run.memory_size, 0)
        self.seen = buffers.ints(run.threads, 0)
        self.barriers = buffers.ints(run.threads, 0)

    def load(self, thread: int, location: int, latest: bool) -> int:
        network = self.network
        network.catch_up(thread)
        if latest:
            network.deliver(thread, self.latest[location])
        source = network.held(thread, location)
        self.seen[thread] = network.add_need(self.seen[thread], source)
        barrier = network.needed[network.needs[source]]
        self.barriers[thread] = network.add_need(self.barriers[thread], barrier)
        return network.value[source]

    def store(self, thread: int, location: int, value: int, mask: int) -> None:
        network = self.network
        self.barriers[thread] = self._bundled(thread, self.barriers[thread])
        self.latest[location] = network.send(thread, location, value, self.barriers[thread])
        self.seen[thread] = network.add_need(self.seen[thread], self.latest[location])

    def release(self, thread: int) -> None:
        if self.cumulative:
            self.barriers[thread] = self.seen[thread] = self._bundled(thread, self.seen[thread])

    def flush(self, thread: int) -> None:
        self.seen[thread] = self._bundled(thread, self.seen[thread])
        for other in range(len(self.seen)):
            self.network.deliver(other, self.network.needed[self.seen[thread]])

    def _bundled(self, thread: int, needs: int) -> int:
        """The same needs as a list of one at most, so that nobody walks them twice."""
        if not self.network.link[needs]:
            return needs
        return self.network.add_need(0, self.network.send(thread, NONE, 0, needs))
