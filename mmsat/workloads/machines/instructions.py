"""Gives a run's operations the marks, dependencies and reservations that a processor has."""

from mmsat import buffers
from mmsat.errors import InputError
from mmsat.kinds import ACCESS, FENCE, NONE, READ, WRITE, Dependency, Mark
from mmsat.sorts import ACCESSES, NUMBERS, RESERVED, SORTS, Pairing, Sort, sorts_marked
from mmsat.trace.columns import Trace
from mmsat.workloads.machines.bugs import bugs_for
from mmsat.workloads.machines.processors import Processor
from mmsat.workloads.machines.run import Run

ADDR, DATA, CTRL, RMW = Dependency
_LOAD_RESERVED = NUMBERS[Sort(READ, pairing=Pairing.RESERVED)]
_STORE_CONDITIONAL = NUMBERS[Sort(WRITE, pairing=Pairing.RESERVED)]
_RECENT = 3  # an operation may depend on one of its thread's latest reads
_SORTS = len(SORTS)
_FENCES, _RMWS, _MARKS, _DEPS = 0.05, 0.03, 0.1, 0.1  # where the shape leaves them open


class Instructions:
    """The stream of operations. A planted test runs like the rest; only its outcome is made up."""

    def __init__(self, processor: Processor, run: Run) -> None:
        shape = run.shape
        if shape.marks and not processor.sorts & ACCESSES & ~sorts_marked(Mark.NONE):
            raise InputError("this machine has no marks")
        if shape.deps and not processor.dependencies:
            raise InputError("this machine has no dependencies")
        self.run, self.history, self.dice = run, run.history, run.dice
        self.history.annotate()
        self.run.fences = _share(shape.fences, min(_FENCES, 1 - self.run.rmws))
        self.run.rmws = _share(shape.rmws, _RMWS)
        self.marks = _share(shape.marks, _MARKS)
        self.deps = _share(shape.deps, _DEPS * processor.dependencies)
        self.has_pairs = bool(processor.sorts & RESERVED)
        self._list_choices(processor)
        self.recent = buffers.ints(_RECENT * run.threads, NONE)
        self.reserved = buffers.ints(run.threads, NONE)
        bugs = list(bugs_for(processor, max(run.threads, 2)).values())
        self.test: Trace = bugs[shape.seed % len(bugs)]
        self.test_at, self.first_tester = self.run.bug.take_over(), self.run.bug.first
        self.planted = self.test_start = 0

    def turn(self) -> int:
        """The thread that steps next."""
        if self._testing():
            return (self.first_tester + self.test.thread[self.planted]) % self.run.threads
        return self.run.turns.take()

    def issue(self, thread: int) -> int:
        """Begin the next operation of the thread whose turn it is, and return its event."""
        if self._testing():
            return self._plant(thread)
        event = self.run.issue(thread)
        sort = self._pair(thread, event) if self.has_pairs else self.history.form[event]
        kind = self.history.form[event]
        if self.choices[sort] and (kind == FENCE or self.dice.fraction() < self.marks):
            sort = self.choice[sort * _SORTS + self.dice.below(self.choices[sort])]
        self.history.sort[event] = sort
        if self.deps:
            self._depend(thread, event, kind)
        return event

    def finish(self) -> None:
        """Give the planted test its outcome."""
        for event in range(self.planted):
            self.history.loaded[self.test_start + event] = self.test.loaded[event]

    def _list_choices(self, processor: Processor) -> None:
        """For each sort without a mark, those with one. A fence may also stay as it is."""
        self.choices = buffers.octets(_SORTS)
        self.choice = buffers.octets(_SORTS * _SORTS)
        for sort, number in NUMBERS.items():
            if processor.sorts >> number & 1 and (sort.mark or sort.kind == FENCE):
                bare = NUMBERS[sort._replace(mark=Mark.NONE)]
                self.choice[bare * _SORTS + self.choices[bare]] = number
                self.choices[bare] += 1

    def _pair(self, thread: int, event: int) -> int:
        """Split every other update in two, with a few operations between. Returns the sort."""
        history, reserved = self.history, self.reserved[thread]
        if reserved != NONE and self.dice.below(2):
            self.reserved[thread] = NONE
            history.form[event] = WRITE
            history.location[event] = history.location[reserved]
            history.span[event] = history.span[reserved]
            history.stored[event] = history.stored[reserved]
            history.set_dependency(event, RMW, reserved)
            return _STORE_CONDITIONAL
        if reserved == NONE and history.form[event] == ACCESS and self.dice.below(2):
            self.reserved[thread] = event
            history.form[event] = READ
            return _LOAD_RESERVED
        return history.form[event]

    def _depend(self, thread: int, event: int, kind: int) -> None:
        recent = _RECENT * thread
        for dependency in range(RMW):
            needs = ACCESS if dependency == ADDR else WRITE if dependency == DATA else kind
            if kind & needs and self.dice.fraction() < self.deps:
                read = self.recent[recent + self.dice.below(_RECENT)]
                self.history.set_dependency(event, dependency, read)
        if kind & READ:
            for at in range(recent + _RECENT - 1, recent, -1):
                self.recent[at] = self.recent[at - 1]
            self.recent[recent] = event

    def _testing(self) -> bool:
        return self.run.left == self.test_at and self.planted < self.test.size

    def _plant(self, thread: int) -> int:
        test, row = self.test, self.planted
        location = self.run.locations + max(test.location[row], 0)
        event = self.history.start(thread, test.kind[row], location, test.stored[row])
        self.history.sort[event] = test.sort[row]
        self.test_start = event - row
        for at in range(len(test.dependency)):
            if test.dependency_event[at] == row:
                read = self.test_start + test.dependency_read[at]
                self.history.set_dependency(event, test.dependency[at], read)
        self.planted += 1
        return event


def _share(given: float | None, otherwise: float) -> float:
    return otherwise if given is None else given
