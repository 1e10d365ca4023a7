"""Random histories of transactions, and their levels by brute force. It shares no code with mmsat.

A step is a function, a key and a value, as in Jepsen. Keys in `LISTS` hold lists, read as tuples.
"""

from itertools import count, permutations, product
from typing import NamedTuple

LISTS, REGISTERS = (0, 1), (2, 3)


class Transaction(NamedTuple):
    session: int
    outcome: str  # ok, fail or info
    steps: list
    begin: int
    end: int


def allowed_levels(history):
    """The levels that some outcome, sources and orders of writers satisfy."""
    found = set()
    fates = {"ok": [True], "fail": [False], "info": [False, True]}
    for fate in product(*(fates[each.outcome] for each in history)):
        committed = [each for each, commits in zip(history, fate, strict=True) if commits]
        keys = {key for each in committed for _, key, _ in each.steps}
        for choice in product(*(set(_relations(committed, key)) for key in keys)):
            wr, ww, rw = ({edge for each in choice for edge in each[at]} for at in range(3))
            found |= _levels(*_given_orders(committed), wr, ww, rw)
    return found


def _relations(committed, key):
    """`wr`, `ww` and `rw` on one key, for each order of its writers and each choice of sources."""
    written = [[v for f, k, v in each.steps if k == key and f != "r"] for each in committed]
    reads = _external_reads(committed, key)
    checked = [step for each in committed if each.outcome == "ok" for step in each.steps]
    lists = [value for f, k, value in checked if (f, k) == ("r", key) and key in LISTS]
    for order in permutations(at for at, values in enumerate(written) if values):
        # What the key holds after each number of writers.
        states = [() if key in LISTS else None]
        for at in order:
            states.append((*states[-1], *written[at]) if key in LISTS else written[at][-1])
        if any(states[-1][: len(each)] != each for each in lists):
            continue
        ww = frozenset((a, b) for place, a in enumerate(order) for b in order[place + 1 :])
        places = [[at for at, state in enumerate(states) if state == value] for _, value in reads]
        for chosen in product(*places):
            seen = [(reader, place) for (reader, _), place in zip(reads, chosen, strict=True)]
            wr = frozenset((order[place - 1], reader) for reader, place in seen if place)
            rw = frozenset((a, b) for a, place in seen for b in order[place:] if a != b)
            if all(a != b for a, b in wr):
                yield wr, ww, rw


def _external_reads(committed, key):
    """Pairs of a reader and a value. One that breaks its own transaction's writes gets no state."""
    reads = []
    for at, each in enumerate(committed):
        own = ()
        for function, _, value in (step for step in each.steps if step[1] == key):
            if function != "r":
                own += (value,)
            elif each.outcome == "info":
                continue
            elif not own:
                reads.append((at, value))
            elif key in LISTS and value[-len(own) :] == own:
                reads.append((at, value[: -len(own)]))
            elif key in LISTS or value != own[-1]:
                reads.append((at, "no state"))
    return reads


def _given_orders(committed):
    pairs = list(permutations(enumerate(committed), 2))
    so = {(i, j) for (i, a), (j, b) in pairs if a.session == b.session and i < j}
    return so, {(i, j) for (i, a), (j, b) in pairs if a.outcome == "ok" and a.end < b.begin}


def _levels(so, rt, wr, ww, rw):
    sessions, data = so | wr | ww, wr | ww
    axioms = {
        "read-committed": [_closure(data)],
        "read-atomic": [_closure(sessions), _then(so | wr, rw)],
        "transactional-causal": [_closure(sessions), _then(_closure(so | wr), rw)],
        "snapshot-isolation": [_closure(data | _then(data, rw))],
        "strong-session-snapshot-isolation": [_closure(sessions | _then(sessions, rw))],
        "serializable": [_closure(data | rw)],
        "strong-session-serializable": [_closure(sessions | rw)],
        "strict-serializable": [_closure(sessions | rt | rw)],
    }
    return {name for name, each in axioms.items() if all(a != b for r in each for a, b in r)}


def _then(first, second):
    return {(a, d) for a, b in first for c, d in second if b == c}


def _closure(relation):
    while not (longer := _then(relation, relation)) <= relation:
        relation = relation | longer
    return relation


def random_history(rng, keys):
    """A store with stale snapshots, that now and then leaks a write or garbles a list."""
    states = [{key: () if key in LISTS else None for key in keys}]
    history, elements, ended = [], count(1), dict.fromkeys(range(3), 0)
    for now in range(10, 10 * rng.randint(3, 6), 10):
        if not ended:
            break
        session, outcome = rng.choice([*ended]), rng.choice(["ok"] * 5 + ["fail", "info"])
        snapshot, steps, own = rng.choice(states[-rng.randint(1, 3) :]), [], []
        for key in rng.choices(keys, k=rng.choice([0, 1, 2, 2, 3, 3, 4])):
            if rng.random() < 0.5:
                write = ("append", next(elements)) if key in LISTS else ("w", rng.randint(1, 2))
                own.append((write[0], key, write[1]))
                steps.append(own[-1])
            else:
                seen = rng.choice(states) if rng.random() < 0.15 else snapshot
                steps.append(("r", key, _garbled(rng, _after(seen, own)[key])))
        if rng.random() < {"ok": 1, "fail": 0.2, "info": 0.6}[outcome]:
            base = snapshot if rng.random() < 0.1 else states[-1]
            states.append(_after(base, own[:-1] if rng.random() < 0.05 else own))
        # Stamps differ, as they are to become the order of entries.
        begin = max(now - rng.choice([0, 12, 24]), ended[session]) + 1
        ended[session] = end = max(begin, now + rng.choice([0, 12])) + 1
        stamps = [10 * stamp + len(history) for stamp in (begin, end)]
        history.append(Transaction(session, outcome, steps, *stamps))
        if outcome == "info":
            del ended[session]
    return history


def _after(state, writes):
    state = dict(state)
    for _, key, value in writes:
        state[key] = (*state[key], value) if key in LISTS else value
    return state


def _garbled(rng, value):
    if rng.random() > 0.08:
        return value
    if not isinstance(value, tuple):
        return rng.choice([None, 1, 2])
    at = rng.randint(0, len(value))
    extra = (*value[:at], rng.randint(1, 5), *value[at:])
    return rng.choice([value[:at], value[at:], value[at:] + value[:at], extra])


def as_edn(history):
    entries = []
    for session, outcome, steps, begin, end in history:
        plan = [(function, key, None if function == "r" else v) for function, key, v in steps]
        entries += [
            (begin, session, "invoke", plan),
            (end, session, outcome, steps if outcome == "ok" else plan),
        ]
    return "".join(
        f"{{:process {session}, :type :{kind}, :f :txn, :value {_form(steps)}}}\n"
        for _, session, kind, steps in sorted(entries)
    )


def _form(value):
    if isinstance(value, list | tuple):
        return f"[{' '.join(map(_form, value))}]"
    return "nil" if value is None else f":{value}" if isinstance(value, str) else str(value)


def as_text(history):
    """Of registers only."""
    lines = []
    for session, outcome, steps, begin, end in history:
        accesses = [f"x{key} {'==' if f == 'r' else ':='} {value or 0}" for f, key, value in steps]
        last = {"ok": f"commit @ :{end}", "fail": f"abort @ :{end}", "info": "maybe commit"}
        lines += [
            f"{session}: {each}\n" for each in (f"begin @ {begin}:", *accesses, last[outcome])
        ]
    return "".join(lines)
