"""Puts the states of a level in order of promise, with a handicap for being alike."""

from math import log

from mmsat import buffers
from mmsat.backends.lazy.repeats.machine import Machine
from mmsat.backends.lazy.repeats.outlook import Outlook
from mmsat.buffers import Stack

GRADES = 1 << 10
CROWDING = buffers.ints_of([round(20 * log(1 + alike)) for alike in range(1 << 10)])


class Ranking:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.outlook = Outlook(machine)
        self.states = Stack(0)
        self.grades = Stack(0)
        self.sorted_states = Stack(0)
        self.sorted_grades = Stack(0)
        self.counts = buffers.ints(GRADES + 1, 0)
        self.sharing = buffers.ints(len(self.machine.chains.event), 0)
        self.crowding = CROWDING
        self.switch = 40

    def clear(self) -> None:
        self.states.size = self.grades.size = 0

    def enter(self, at: int, switches: int) -> None:
        score = self.outlook.score(at) - self.switch * switches
        if not self.states.size:
            self.origin = score
        self.states.push(at)
        self.grades.push(self.origin - score)

    def order(self) -> None:
        machine = self.machine
        self._sort()
        for index in range(self.states.size):
            at = self.states.items[index]
            alike = len(self.crowding) - 1
            for chain in range(machine.chains.certain):
                position = machine.rows[at + chain]
                alike = min(alike, self.sharing[position])
                self.sharing[position] += 1
            self.grades.items[index] += self.crowding[alike]
        for index in range(self.states.size):
            for chain in range(machine.chains.certain):
                self.sharing[machine.rows[self.states.items[index] + chain]] = 0
        self._sort()

    def _sort(self) -> None:
        size = self.states.size
        best = worst = self.grades.items[0]
        for index in range(size):
            best = min(best, self.grades.items[index])
            worst = max(worst, self.grades.items[index])
        span = min(worst - best + 1, GRADES)
        for grade in range(span + 1):
            self.counts[grade] = 0
        for index in range(size):
            self.grades.items[index] = min(self.grades.items[index] - best, span - 1)
            self.counts[self.grades.items[index] + 1] += 1
        for grade in range(span):
            self.counts[grade + 1] += self.counts[grade]
        self.sorted_states.size = self.sorted_grades.size = 0
        for _ in range(size):
            self.sorted_states.push(0)
            self.sorted_grades.push(0)
        for index in range(size):
            grade = self.grades.items[index]
            self.sorted_states.items[self.counts[grade]] = self.states.items[index]
            self.sorted_grades.items[self.counts[grade]] = grade
            self.counts[grade] += 1
        self.states, self.sorted_states = self.sorted_states, self.states
        self.grades, self.sorted_grades = self.sorted_grades, self.grades
