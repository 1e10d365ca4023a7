"""One path through each thread, as a trace whose values are still terms."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any, NamedTuple

from mmsat.budget import Budget
from mmsat.decide import refusal
from mmsat.errors import InputError
from mmsat.formats import Builder
from mmsat.formats.limits import too_many
from mmsat.formats.source import quote
from mmsat.formats.spelling import DEPENDENCIES
from mmsat.kinds import FENCE, INITIAL, NONE, READ, WRITE, Dependency, Mark
from mmsat.litmus.conditions import MEMORY, Equality, Place, Proposition, conjuncts, location, truth
from mmsat.litmus.executor import Action, Thread, paths
from mmsat.litmus.limits import MAX_EVENTS, MAX_PATHS
from mmsat.litmus.memory import Cell
from mmsat.litmus.parser import Test
from mmsat.litmus.terms import Term, Value, apply, equal, extended, field, joined, signed
from mmsat.model.syntax import Model
from mmsat.sorts import word_for
from mmsat.trace import parts
from mmsat.trace.preparing import prepare

_WORDS = {mark: word_for(mark) for mark in Mark if mark}


class Choice(NamedTuple):
    """The source of `read`; or the last write to `location`, if `read` is `NONE`.

    Attributes:
        options: each a value, and the writes that give it, `INITIAL` among them. The likeliest
            come first. For a last write, an option has just one.
    """

    read: int
    location: int
    options: list[tuple[Value, list[int]]]


class Skeleton:
    """
    Attributes:
        actions: those of all threads. The trace labels each with its place here, from 1.
        trace: as the model takes it. Its values mean nothing until a search fills them in.
        guards: the paths are taken just if none of these is 0.
        refusal: why the model says nothing about these paths, if that is so.
        mixed: the locations that are accessed with several sizes or misaligned, and so are cut up.
        cells: what each location of the trace is.
        loaded, stored: each event's values.
        composed: what an access of several atoms loads, in terms of what they do.
        choices: by the unknown that stands for the value of the chosen write.
        last: by location, that unknown for its last write, once someone has asked for it.
    """

    def __init__(self, test: Test, threads: Sequence[Thread], model: Model) -> None:
        self.test = test
        self.threads = threads
        self.actions = [action for thread in threads for action in thread.actions]
        if len(self.actions) > MAX_EVENTS:
            raise too_many("events in an execution", MAX_EVENTS, test.file, self.actions[-1].line)
        self.guards = [guard for thread in threads for guard in thread.guards]
        self.mixed = self._mixed_locations()
        builder, zeros = Builder(), [0] * len(self.actions)
        self.add_events(builder, zeros, zeros)
        self.trace = builder.build(allow_empty=True)
        self.refusal = self._refusal(model)
        architecture = model.architecture
        prepared = not self.refusal and prepare(
            self.trace, architecture.ignored, architecture.splits
        )
        if prepared:
            self.trace = prepared.trace
        self.composed: dict[Term, Value] = {}
        self.loaded: list[Term | None] = []
        self.stored: list[Value] = []
        self.cells: dict[int, Cell] = {}
        self.choices: dict[Term, Choice] = {}
        self.last: dict[int, Term] = {}
        self.writes: list[list[int]] = [[] for _ in range(self.trace.location_count)]
        self._name_values()

    def value(self, place: Place) -> Value:
        """At the end, as a number of its type with the sign extended."""
        test = self.test
        bits = test.type_of(place).bits
        if place.thread != MEMORY:
            return extended(self.threads[place.thread].get(test.key(place)).value, bits)
        value: Value = test.initial.get(place, 0)
        for number, (name, offset, size) in self.cells.items():
            if name == place.name and self.writes[number] and 8 * offset < bits:
                value = _overwritten(value, bits // 8, offset, size, self._last(number))
        return extended(value, bits)

    def written(self, number: int, write: int) -> Value:
        """By an event or `INITIAL`, to that location of the trace."""
        return self.trace.initial[number] if write == INITIAL else self.stored[write]

    def sources(self) -> dict[int, list[int]]:
        """By read, those that it may have, the likeliest first."""
        return {
            read: [write for _, writes in options for write in writes]
            for read, _, options in self.choices.values()
            if read != NONE
        }

    def truth(self, proposition: Proposition) -> Value:
        return truth(proposition, self._holds)

    def requiring(self, proposition: Proposition) -> list[Value]:
        """Guards for the executions that satisfy it, each of which can fail by itself."""
        return [self.truth(part) for part in conjuncts(proposition)]

    def add_events(
        self, builder: Builder, loaded: Sequence[Any], stored: Sequence[int], named: bool = False
    ) -> None:
        """With these values for each action."""
        first = 0
        for number, thread in enumerate(self.threads):
            for index, action in enumerate(thread.actions, first):
                words = _words(action, first)
                if action.kind == FENCE:
                    builder.fence(number, **words)
                    continue
                place = self.spelled(action.cell, named)
                if action.kind == READ:
                    builder.read(number, place, loaded[index], **words)
                elif action.kind == WRITE:
                    builder.write(number, place, stored[index], **words)
                else:
                    builder.rmw(number, place, loaded[index], stored[index], **words)
            first += len(thread.actions)

    def spelled(self, cell: Cell, named: bool) -> int | str:
        """For a `Builder`, which reads an address faster than a name."""
        name, offset, size = cell
        address = self.test.memory.addresses[name] + offset
        if name in self.mixed:
            return f"M{8 * size}[{address:#x}]"
        return name if named else address

    def _mixed_locations(self) -> set[str]:
        cells = {action.cell for action in self.actions}
        by_name = {cell.name: cell for cell in cells}
        return {cell.name for cell in cells if by_name[cell.name] is not cell or cell.is_misaligned}

    def _refusal(self, model: Model) -> InputError | None:
        opening, file = f"{model.name} does not apply", self.test.file
        for action in () if model.axioms else self.actions:
            if Dependency.RMW in action.dependencies:
                reason = f"{opening}: views can't make {quote(action.text)} atomic with its load"
                return InputError(reason, file, action.line)
        if not refusal(self.trace, model):
            return None
        relabelled = parts.select(self.trace, range(self.trace.size))
        for event, label in enumerate(self.trace.line):
            relabelled.line[event] = self.actions[label - 1].line
        return InputError(f"{opening}: {refusal(relabelled, model)}", file)

    def _name_values(self) -> None:
        trace = self.trace
        atoms: dict[Term, list[tuple[int, int, Value]]] = {}
        for event in range(trace.size):
            action, number = self.actions[trace.line[event] - 1], trace.location[event]
            unknown, stored = action.unknown if trace.kind[event] & READ else None, action.stored
            if action.kind != FENCE:
                cell = self.cells.get(number) or self._add_cell(number, action.cell)
                if cell != action.cell:
                    offset = cell.offset - action.cell.offset
                    stored = field(stored, offset, cell.size)
                    if unknown:
                        atoms.setdefault(unknown, []).append((offset, cell.size, unknown := Term()))
            self.loaded.append(unknown)
            self.stored.append(stored)
            if trace.kind[event] & WRITE:
                self.writes[number].append(event)
        self.composed = {unknown: joined(fields) for unknown, fields in atoms.items()}
        for event, unknown in enumerate(self.loaded):
            if unknown:
                self.choices[unknown] = Choice(event, trace.location[event], self._options(event))

    def _add_cell(self, number: int, cell: Cell) -> Cell:
        if cell.name in self.mixed and (layout := self.trace.layout):
            start = self.test.memory.addresses[cell.name]
            cell = Cell(cell.name, layout.address[number] - start, layout.size[number])
        if initial := self.test.initial.get(location(cell.name)):
            self.trace.initial[number] = signed(initial >> 8 * cell.offset, 8 * cell.size)
        self.cells[number] = cell
        return cell

    def _options(self, read: int) -> list[tuple[Value, list[int]]]:
        """First comes the source that it would have if the threads ran one after another."""
        number = self.trace.location[read]
        earlier = [write for write in reversed(self.writes[number]) if write < read]
        later = [write for write in self.writes[number] if write > read]
        options: dict[Value, list[int]] = {}
        for write in (*earlier, INITIAL, *later):
            options.setdefault(self.written(number, write), []).append(write)
        return list(options.items())

    def _last(self, number: int) -> Term:
        if number not in self.last:
            unknown = self.last[number] = Term()
            options = [(self.stored[write], [write]) for write in reversed(self.writes[number])]
            self.choices[unknown] = Choice(NONE, number, options)
        return self.last[number]

    def _holds(self, equality: Equality) -> Value:
        place, value = equality
        wanted = extended(self.test.value_of(value), self.test.type_of(place).bits)
        return apply(equal, self.value(place), wanted)


def _words(action: Action, first: int) -> dict[str, Any]:
    words: dict[str, Any] = {"mark": _WORDS[action.mark]} if action.mark else {}
    if action.reserved:
        words["reserved"] = True
    for dependency, reads in action.dependencies.items():
        words[DEPENDENCIES[dependency]] = sorted([first + read for read in reads])
    return words


def _overwritten(whole: Value, whole_size: int, offset: int, size: int, part: Value) -> Value:
    end = offset + size
    if not offset and end >= whole_size:
        return part
    below = [(0, offset, whole)] if offset else []
    above = (
        [(end, whole_size - end, field(whole, end, whole_size - end))] if end < whole_size else []
    )
    return joined([*below, (offset, size, part), *above])


def skeletons(test: Test, model: Model, unroll: int, budget: Budget) -> Iterator[Skeleton]:
    every = [_paths(test, number, unroll, budget) for number in range(len(test.threads))]
    for threads in product(*every):
        budget.tick()
        yield Skeleton(test, threads, model)


def _paths(test: Test, number: int, unroll: int, budget: Budget) -> list[Thread]:
    found = []
    for thread in paths(test.threads[number], test.registers(number), test.memory, unroll):
        budget.tick()
        found.append(thread)
        if len(found) > MAX_PATHS:
            raise too_many("paths through a thread", MAX_PATHS, test.file, thread.line)
    return found
