"""Counts work. Unlike a clock it reads the same in every run, so the same method always wins."""


class Meter:
    """`seconds` is about what the work takes; only the proportions matter."""

    seconds = 0.0

    def add_step(self) -> None:
        self.seconds += 2e-5

    def add_pass(self, events: int) -> None:
        """Building a graph of that many events, and going through it."""
        self.seconds += 1e-5 + 2e-7 * events

    def add_frontier_work(self, work: int) -> None:
        self.seconds += 4e-9 * work

    def add_solve(self, variables: int) -> None:
        self.seconds += 1e-4 + 1e-6 * variables
