"""A simulated multi-version store, whose histories are allowed by its level unless it has a bug."""

import random
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Generator, Iterable, Iterator
from itertools import accumulate, count
from typing import Any, NamedTuple

SNAPSHOT, STRICT = "strong-session-snapshot-isolation", "strict-serializable"

_KEYS, _STEPS, _LONGEST_LIST = 1000, 8, 32

Step = tuple[str, int, Any]


class Workload(NamedTuple):
    """`transactions` commit. `skew` is Zipf's exponent, and `bug` plants a lost update."""

    level: str
    transactions: int
    lists: bool
    skew: float
    bug: bool
    seed: int
    sessions: int = 10


class Entry(NamedTuple):
    session: int
    type: str
    steps: list[Step]


class Store:
    """Sessions take turns a step at a time, and a transaction aborts at a conflict."""

    def __init__(self, workload: Workload) -> None:
        self.workload, self.rng = workload, random.Random(workload.seed)
        self.write, self.initial = ("append", ()) if workload.lists else ("w", None)
        self.versions: dict[int, list[tuple[int, Any]]] = defaultdict(lambda: [(0, self.initial)])
        self.keys, self.fresh_keys = list(range(_KEYS)), count(_KEYS)
        self.weights = list(accumulate((rank + 1) ** -workload.skew for rank in self.keys))
        self.written: Counter[int] = Counter()
        self.entries: list[Entry] = []
        self.now, self.left = 0, workload.transactions

    def run(self) -> Iterator[Entry]:
        key = next(self.fresh_keys)
        lost = [[("r", key, self.initial), (self.write, key, value)] for value in (1, 2)]
        planted = dict(enumerate(lost)) if self.workload.bug else {}
        sessions = range(self.workload.sessions)
        running = [self._session(number, planted.get(number)) for number in sessions]
        while running:
            session = self.rng.choice(running)
            if next(session, "done"):
                running.remove(session)
            yield from self.entries
            self.entries.clear()

    def _session(self, session: int, planted: list[Step] | None) -> Iterator[None]:
        while self.left or planted:
            if planted and self.left <= self.workload.transactions // 2:
                self.entries += [Entry(session, type, planted) for type in ("invoke", "ok")]
                planted = None
                continue
            self.left -= 1
            while not (yield from self._transaction(session)):
                pass

    def _transaction(self, session: int) -> Generator[None, None, bool]:
        """Yields wherever another session may run, and returns whether it committed."""
        plan = list(self._plan())
        self.entries.append(Entry(session, "invoke", plan))
        yield
        start, steps, guarded = self.now, [], set()
        own: dict[int, list[int]] = {}
        for function, key, value in plan:
            yield
            if function == "r":
                versions = self.versions[key]
                _, seen = versions[bisect(versions, start, key=lambda version: version[0]) - 1]
                value = self._after(seen, own.get(key, []))
                if self.workload.lists if key in own else self.workload.level == STRICT:
                    guarded.add(key)
            else:
                own.setdefault(key, []).append(value)
                if self.workload.level == SNAPSHOT:
                    guarded.add(key)
            steps.append((function, key, value))
        yield
        conflict = own and any(self.versions[key][-1][0] > start for key in guarded)
        committed = not conflict and self.rng.random() > 0.01
        if committed:
            self.now += 1
            for key, writes in own.items():
                versions = self.versions[key]
                versions.append((self.now, self._after(versions[-1][1], writes)))
        yield
        self.entries.append(Entry(session, *(("ok", steps) if committed else ("fail", plan))))
        return committed

    def _plan(self) -> Iterator[Step]:
        for slot in self.rng.choices(range(_KEYS), cum_weights=self.weights, k=_STEPS):
            key = self.keys[slot]
            if self.rng.random() < 0.5:
                yield "r", key, None
                continue
            self.written[key] += 1
            yield self.write, key, self.written[key]
            if self.workload.lists and self.written[key] == _LONGEST_LIST:
                self.keys[slot] = next(self.fresh_keys)

    def _after(self, value: Any, writes: list[int]) -> Any:
        return (*value, *writes) if self.workload.lists else writes[-1] if writes else value


def edn(entries: Iterable[Entry]) -> Iterator[str]:
    for index, (session, type, steps) in enumerate(entries):
        value = " ".join(f"[:{function} {key} {_form(value)}]" for function, key, value in steps)
        yield f"{{:index {index}, :process {session}, :type :{type}, :f :txn, :value [{value}]}}\n"


def plume(entries: Iterable[Entry]) -> Iterator[str]:
    """Session by session, as Plume's own files are."""
    ended = sorted((each for each in entries if each.type != "invoke"), key=lambda each: each[0])
    for number, (session, type, steps) in enumerate(ended):
        for function, key, value in steps:
            if type == "ok" or function == "w":
                yield f"{function}({key},{value or 0},{session},{number if type == 'ok' else -1})\n"


def _form(value: Any) -> str:
    if isinstance(value, tuple):
        return f"[{' '.join(map(str, value))}]"
    return "nil" if value is None else str(value)
