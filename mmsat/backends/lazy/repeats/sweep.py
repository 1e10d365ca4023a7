"""Takes a frontier through one view, going back with a wider one from each dead end."""

from collections.abc import Generator

from mmsat.backends.lazy.repeats.chains import Chains
from mmsat.backends.lazy.repeats.frontier import Checkpoint, Frontier
from mmsat.backends.lazy.repeats.machine import Machine
from mmsat.backends.lazy.repeats.program import Program
from mmsat.backends.lazy.repeats.question import Question
from mmsat.buffers import Ints
from mmsat.evidence import Conflict
from mmsat.model.syntax import View
from mmsat.views.blocks import Blocks
from mmsat.views.graph import Graph

FIRST_WIDTH = 32
FIRST_RETREAT = 32
GROWTH = 150 / 100


class Sweep:
    """A search for an order of `view` in which the reads that have `sources` keep them."""

    def __init__(self, question: Question, view: View, sources: Ints) -> None:
        trace, links, budget = question.trace, question.links, question.budget
        graph = Graph(trace, links, Blocks(trace, sources), view.family, budget)
        self.chains = Chains(trace, links, graph, view.thread, question.presence.status, budget)
        program = Program(
            trace, links, question.candidates, self.chains, sources, view.family.forwarding
        )
        self.frontier = Frontier(Machine(program), budget)
        self.budget = budget
        self.dead_ends = 0

    def run(self) -> Generator[float, None, Ints | Conflict | None]:
        """The order, or that there is none; None if even the widest frontier is too narrow."""
        frontier = self.frontier
        checkpoints: list[Checkpoint] = []
        width, retreat, wall = FIRST_WIDTH, float(FIRST_RETREAT), -1
        while frontier.found < 0:
            if frontier.count:
                _add_checkpoint(checkpoints, frontier.save())
            elif frontier.whole:
                return Conflict(list)
            else:
                self.dead_ends += 1
                if width >= frontier.max_width and retreat > frontier.level:
                    return None
                wall = max(wall, frontier.level)
                while (
                    len(checkpoints) > 1
                    and not checkpoints[-1].whole
                    and checkpoints[-1].level > frontier.level - retreat
                ):
                    checkpoints.pop()
                frontier.restore(checkpoints[-1])
                width = min(2 * width, frontier.max_width)
                retreat *= GROWTH
            if frontier.level > wall + FIRST_RETREAT:
                width = max(width // 2, FIRST_WIDTH)
                retreat = max(retreat / GROWTH, FIRST_RETREAT)
            frontier.advance(width)
            if frontier.found < 0 and (frontier.count or not frontier.whole):
                self.budget.tick()
                yield frontier.done()
        return frontier.machine.replay(frontier.moves())


def _add_checkpoint(checkpoints: list[Checkpoint], newest: Checkpoint) -> None:
    """The older they are, the farther apart they are kept."""
    checkpoints.append(newest)
    for index in range(len(checkpoints) - 2, 0, -1):
        before, this, after = checkpoints[index - 1 : index + 2]
        if (
            this.whole == after.whole
            and 2 * (after.level - before.level) < newest.level - after.level
        ):
            del checkpoints[index]
            return
