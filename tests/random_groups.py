"""Random traces with sized accesses or transactions, and random isolation levels."""

from strategies import Event, Run

_SIZED_FEATURES = ("fences", "finals", "repeats", "rmws", "stamps", "uncertain")


def random_sized(rng, events=8, threads=3, marks=None, calm=False):
    """Accesses of up to four bytes that overlap. Reads are sometimes stale, or torn."""
    used = {feature for feature in _SIZED_FEATURES if rng.random() < 0.4}
    noise = rng.choice([0.05, 0.15] if calm else [0.1, 0.4, 0.7])
    run = _SizedRun(rng, used, rng.randint(2, threads), noise)
    for _ in range(rng.randint((events + 1) // 2, events)):
        run.step()
    return run.text(marks)


class _SizedRun(Run):
    """A location is an access's name, such as `M16[2]`. `memories` are the bytes over time."""

    def __init__(self, rng, features, threads, noise):
        super().__init__(rng, features, threads, 0, noise)
        self.spans, self.memories, end = {}, [bytes(12)], rng.choice([2, 4, 4, 8])
        for size in rng.choices([1, 2, 2, 4, 4], k=rng.randint(2, 5)):
            start = rng.randrange(0, end, size if rng.random() < 0.9 else 1)
            self.spans[f"M{8 * size}[{start}]"] = range(start, start + size)
        self.writes = {name: [Event(-1, name, value=0)] for name in self.spans}

    def load(self, event):
        rng, span = self.rng, self.spans[event.location]
        times = self.memories[-4:] if rng.random() < self.noise else self.memories[-1:]
        early, late, cut = rng.choice(times), rng.choice(times), rng.choice([0, 0, *span])
        seen = (early[:cut] + late[cut:])[span.start : span.stop]
        event.source = Event(-1, event.location, value=int.from_bytes(seen, "little"))

    def store(self, event, form):
        span, before = self.spans[event.location], self.memories[-1]
        byte = self.rng.randint(0, 2) if "repeats" in self.features else len(self.events)
        event.value = int.from_bytes(bytes([byte]) * len(span), "little")
        event.form = form.format(x=event.location, value=event.value)
        after = before[: span.start] + bytes([byte]) * len(span) + before[span.stop :]
        self.memories.append(after)
        for name, other in self.spans.items():
            value = int.from_bytes(after[other.start : other.stop], "little")
            self.writes[name].append(Event(-1, name, value=value))
        if self.wants("uncertain", 0.25):
            event.form, event.end = f"maybe {event.form}", ""
            self.running.remove(event.thread)


def random_transactions(rng, count=5, length=3, calm=False):
    """A store whose snapshots are sometimes old, and whose reads sometimes ignore them."""
    features = ("aborts", "finals", "pins", "repeats", "stamps", "uncertain")
    used = {feature for feature in features if rng.random() < 0.4}
    noise = rng.choice([0.05, 0.15, 0.3] if calm else [0.2, 0.5, 0.9])
    store = _Store(rng, used, rng.randint(2, max(count // 2, 3)), noise)
    for _ in range(rng.randint((count + 1) // 2, count)):
        if store.running:
            store.transact(rng.randint(1, length))
    return store.text()


class _Store:
    """A version is a label and a value. `states` has each key's after every commit."""

    def __init__(self, rng, features, sessions, noise):
        self.rng, self.features, self.noise = rng, features, noise
        self.running = list(range(sessions))
        self.keys = [f"x{number}" for number in range(rng.randint(2, sessions + 1))]
        self.states = [dict.fromkeys(self.keys, ("init", 0))]
        self.lines, self.pins = [], []

    def wants(self, feature, chance):
        return feature in self.features and self.rng.random() < chance

    def state(self, chance):
        stale = self.rng.random() < chance
        return self.rng.choice(self.states[-3:]) if stale else self.states[-1]

    def transact(self, length):
        rng, session, own = self.rng, self.rng.choice(self.running), {}
        snapshot, now = self.state(self.noise), len(self.lines) + 9
        begin, end = f" @ {now - rng.choice([0, 3, 9])}:", f" @ :{now + rng.choice([0, 3, 9])}"
        begin, end = (begin, end) if "stamps" in self.features else ("", "")
        self.lines.append(f"{session}: begin{begin}")
        for key in rng.choices(self.keys, k=length):
            label = f"e{len(self.lines)}"
            if rng.random() < 0.45:
                value = rng.randint(0, 2) if "repeats" in self.features else len(self.lines)
                own[key] = label, value
                self.lines.append(f"{session}: [{label}] {key} := {value}")
                continue
            seen = self.state(1) if rng.random() < self.noise / 3 else snapshot
            source, value = (seen if rng.random() < self.noise / 20 else seen | own)[key]
            self.lines.append(f"{session}: [{label}] {key} == {value}")
            self.pins += [f"{source} -> {label}"] * self.wants("pins", 0.2)
        self.finish(session, own, end)

    def finish(self, session, own, end):
        if self.wants("aborts", 0.2):
            ending, is_seen = f"abort{end}", self.rng.random() < self.noise / 3
        elif self.wants("uncertain", 0.3):
            ending, is_seen = "maybe commit", self.rng.random() < 0.6
            self.running.remove(session)
        else:
            ending, is_seen = f"commit{end}", True
        self.lines.append(f"{session}: {ending}")
        if not (is_seen and own):
            return
        for key, (label, _) in own.items():
            previous = self.state(self.noise / 2)[key][0]
            is_free = not any(pin.startswith(f"{previous} ->") for pin in self.pins)
            self.pins += [f"{previous} -> {label}"] * (is_free and self.wants("pins", 0.6))
        self.states.append(self.states[-1] | own)

    def text(self):
        last = [key for key in self.keys if self.wants("finals", 0.5)]
        finals = [f"final {key} == {self.state(self.noise)[key][1]}" for key in last]
        return "\n".join([*self.lines, *finals, *self.pins, ""])


def random_level(rng):
    """A variation on the shapes of the built-in levels."""

    def some(*names):
        return " | ".join(name for name in names if rng.random() < 0.7) or names[0]

    def axiom():
        forward, seen = some("wr", "ww", "so", rng.choice(["rt", "so"])), some("wr", "so")
        return rng.choice(
            [
                *(f"acyclic {forward}", f"acyclic {forward} | rw", f"acyclic ({forward}) ; rw?"),
                *(f"irreflexive ({seen}) ; rw", f"irreflexive ({seen})+ ; rw"),
                *(f"irreflexive ({forward})+ ; rw", f"acyclic ({seen}) ; rw? | ww"),
                *("irreflexive ww ; rw", f"acyclic rw? ; ({forward})"),
            ]
        )

    axioms = ["acyclic wr | ww"] * (rng.random() < 0.8) + [
        axiom() for _ in range(rng.randint(1, 2))
    ]
    return "\n".join(["Transactions random", *axioms, ""])
