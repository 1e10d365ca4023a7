"""A circuit as flat tables, with a row for each state and role."""

from functools import lru_cache

from mmsat import buffers
from mmsat.model.relations import Relation
from mmsat.verify.circuits import OWN, Circuit, circuit_of, table


class Tables:
    """The row of a state and a role is `state * 2 * OWN + role`.

    Attributes:
        letters: the links in use.
        personal: whether it depends on the view's thread.
        accepts: by row.
        first_move: a row's moves are those from `first_move[row]` to `first_move[row + 1]`.
        letter, state: by move, the index of its link in `letters`, and the state that it leads to.
    """

    def __init__(self, circuit: Circuit) -> None:
        self.states = len(circuit.moves)
        self.letters = list(dict.fromkeys(m.letter for moves in circuit.moves for m in moves))
        self.accepts = b"".join(map(table, circuit.accepting))
        sets = [*circuit.accepting, *[move.events for moves in circuit.moves for move in moves]]
        self.personal = any(events.own != events.other for events in sets)
        self._list_moves(circuit)

    def _list_moves(self, circuit: Circuit) -> None:
        first_move, letters, states = buffers.Stack(0), buffers.Stack(0), buffers.Stack(0)
        for moves in circuit.moves:
            rows = [(table(m.events), self.letters.index(m.letter), m.state) for m in moves]
            for role in range(2 * OWN):
                first_move.push(states.size)
                for events, letter, state in rows:
                    if events[role]:
                        letters.push(letter)
                        states.push(state)
        first_move.push(states.size)
        self.first_move, self.letter, self.state = first_move.used(), letters.used(), states.used()


@lru_cache(maxsize=256)
def tables_of(relation: Relation, has_groups: bool = False) -> Tables:
    return Tables(circuit_of(relation, has_groups))
