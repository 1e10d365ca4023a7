"""The terms behind a violation, and whether they hold under other bounds."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from mmsat.model.relations import Fixpoint, Relation, Unknown, children
from mmsat.model.syntax import Axiom
from mmsat.relations.dense.bounds import Bounds
from mmsat.relations.dense.derivations import Link, Route


def links_in(route: Route) -> Iterator[Link]:
    for link in route:
        yield link
        for inner in link.routes:
            yield from links_in(inner)


def holds(bounds: Bounds, axiom: Axiom, route: Route, node: Callable[[int], int] = int) -> bool:
    """Whether the axiom surely fails, and by this route. `node` renames the route's nodes."""
    return bounds.fails(axiom) and all(
        bounds.lower(link.term).has(node(link.before), node(link.after))
        for link in links_in(route)
        if not _has_an_unknown(link.term)
    )


@lru_cache(maxsize=4096)
def _has_an_unknown(term: Relation) -> bool:
    """If so, it has a value only inside its fixpoint."""
    if isinstance(term, Unknown | Fixpoint):
        return isinstance(term, Unknown)
    return any(map(_has_an_unknown, children(term)))
