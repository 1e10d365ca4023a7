"""Random traces and model files, from a `random.Random` or as Hypothesis strategies."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import cycle

from hypothesis import strategies as st

from mmsat.formats import parse
from mmsat.kinds import FENCE, READ, WRITE, Mark
from mmsat.model.catalogue import parse_model
from mmsat.sorts import NUMBERS, Pairing, word_for

FEATURES = frozenset(
    {"fences", "rmws", "repeats", "pins", "initials", "finals", "stamps", "uncertain"}
)
"""What every model takes."""

ALL_FEATURES = FEATURES | {"waits"}
"""For the models that have one view of all events."""


def traces(features=FEATURES, **shape):
    """Parsed traces; the arguments are those of `random_trace`."""
    return trace_texts(features, **shape).map(parse)


def trace_texts(features=FEATURES, **shape):
    return _randoms().map(lambda rng: random_trace(rng, features, **shape))


def models(one_view=False):
    return model_texts(one_view).map(parse_model)


def model_texts(one_view=False):
    return _randoms().map(lambda rng: random_model(rng, one_view))


def _randoms():
    # Hypothesis's own draws shrink, but cost twenty times the check and favour tiny traces.
    return st.randoms(use_true_random=True)


def random_trace(rng, features=FEATURES, events=10, threads=3, locations=3, calm=False, marks=None):
    """The text of a trace with up to so many of each, that uses some of `features`.

    It is a run of a machine whose reads are sometimes stale, or even early, so both verdicts are
    common under every model. `calm` makes that rare, which keeps it so for longer traces.
    `marks` is an architecture, whose marks and fences it then has, and dependencies.
    """
    used = {feature for feature in sorted(features) if rng.random() < 0.5}
    noise = rng.choice([0.04, 0.08, 0.15] if calm else [0, 0.2, 0.4, 0.6, 0.8])
    run = Run(rng, used, rng.randint(min(2, threads), threads), rng.randint(1, locations), noise)
    for _ in range(rng.randint((events + 1) // 2, events)):
        run.step()
    return run.text(marks)


def random_cycle(rng, marks, threads=4):
    """A litmus test: one cycle of program order and communication, with a few things in the way.

    Whether a weak model allows it turns on each mark, fence and dependency.
    """
    used = {feature for feature in ("rmws", "repeats") if rng.random() < 0.25}
    run = Run(rng, used, 0, rng.choice([2, 3, 8, 8, 8]), 0)
    run.cycle(rng.randint(2, threads))
    return run.text(marks)


@dataclass
class Event:
    thread: int
    location: str
    form: str = ""  # the operation, with `{}` for the value that it read
    begin: int | str = ""
    end: int | str = ""
    value: int | None = None  # what it wrote
    source: "Event | None" = None
    words: str = ""

    @property
    def kind(self):
        return READ * bool(self.source) + WRITE * (self.value is not None) or FENCE


class Run:
    def __init__(self, rng, features, threads, locations, noise):
        self.rng = rng
        self.features = features
        self.running = list(range(threads))
        self.noise = noise
        self.is_cycle = False
        self.events = []
        self.queues = defaultdict(list)
        names = [f"x{number}" for number in range(locations)]
        self.writes = {x: [Event(-1, x, value=int(self.wants("initials", 0.5)))] for x in names}

    def wants(self, feature, chance):
        return feature in self.features and self.rng.random() < chance

    def step(self):
        rng = self.rng
        if not self.running:
            return
        event = Event(rng.choice(self.running), rng.choice(list(self.writes)))
        if "stamps" in self.features:
            self.stamp(event)
        self.events.append(event)
        if self.wants("fences", 0.15):
            event.form = "sync"
        elif self.wants("waits", 0.5):
            (self.notify if rng.random() < 0.45 else self.wait)(event)
        else:
            self.access(event)

    def cycle(self, threads):
        """Each thread starts where the one before it ended. The first one's start comes last."""
        rng, names = self.rng, cycle(self.writes)
        location, last_read, self.is_cycle = next(names), False, True
        for thread in [*range(threads), 0]:
            start = len(self.events)
            for place in range(rng.choice([1, 2, 2, 2, 3]) if thread else rng.choice([1, 1, 2])):
                if (place or not start) and rng.random() < 0.4:
                    self.events.append(Event(thread, location, "sync"))
                location = next(names) if place and rng.random() < 0.75 else location
                self.events.append(Event(thread, location))
                # Two reads tell nothing about each other.
                self.access(self.events[-1], must_write=last_read and not place)
            last_read = self.events[-1].kind == READ
        self.events = self.events[start:] + self.events[:start]

    def access(self, event, must_write=False):
        if self.wants("rmws", 0.25):
            self.load(event)
            self.store(event, "< {x} == {{}}; {x} := {value} >")
        elif must_write or self.rng.random() < 0.5:
            self.store(event, "{x} := {value}")
        else:
            self.load(event)
            event.form = f"{event.location} == {{}}"

    def stamp(self, event):
        now, spread = len(self.events) + 4, self.rng.choice([1, 2, 4])
        begin = now + self.rng.randint(-spread, 1)
        end = begin + self.rng.randint(0, spread)
        event.begin, event.end = self.rng.choice([(begin, end)] * 5 + [(begin, ""), ("", end)])

    def load(self, event):
        writes = self.writes[event.location]
        stale = self.rng.random() < self.noise
        event.source = self.rng.choice(writes[-3:]) if stale else writes[-1]

    def store(self, event, form):
        writes = self.writes[event.location]
        event.value = self.rng.randint(0, 2) if "repeats" in self.features else len(self.events) + 1
        event.form = form.format(x=event.location, value=event.value)
        writes.append(event)
        if self.wants("uncertain", 0.25):
            event.form, event.end = f"maybe {event.form}", ""
            self.running.remove(event.thread)
            if self.rng.random() < 0.5:
                writes.pop()

    def wait(self, event):
        self.load(event)
        seen, event.source = event.source.value, None
        result = self.rng.choice(["blocked", "blocked", "blocked", "not-equal", "timed-out"])
        expected = self.rng.choice([0, seen + 1]) if result == "not-equal" else seen
        event.form = f"wait {event.location} {expected} -> {result}"
        if result == "blocked":
            self.running.remove(event.thread)
            self.queues[event.location].append(event)

    def notify(self, event):
        rng, limit = self.rng, self.rng.choice([0, 1, 1, 2, -1])
        event.location = rng.choice([x for x in self.writes if self.queues[x]] or [event.location])
        queue = self.queues[event.location]
        if rng.random() < self.noise:
            queue.reverse()
        woken = queue[: limit % 2**64]
        del queue[: len(woken)]
        for wait in woken:
            wait.form = wait.form.replace("blocked", "ok")
            self.running.append(wait.thread)
        count = rng.randint(0, 2) if rng.random() < self.noise / 2 else len(woken)
        event.form = f"notify {event.location} {limit} -> {count}"

    def mark(self, architecture, label):
        rng, chance = self.rng, self.rng.choice([0.15, 0.4, 0.7])
        known = [sort for sort, number in NUMBERS.items() if architecture.known >> number & 1]
        known = [sort for sort in known if sort.mark is not Mark.RELAY]
        reads, latest, reserved = defaultdict(list), {}, set()
        for event in self.events:
            earlier, read = reads[event.thread], latest.get((event.thread, event.location))
            kinds = [
                "ctrl",
                *["addr"] * (event.kind != FENCE),
                *["data"] * (event.kind & WRITE > 0),
            ]
            for kind in kinds:
                if earlier and rng.random() < chance / 1.5:
                    event.words += f" {kind}={label[id(rng.choice(earlier[-2:]))]}"
            if event.kind == WRITE and read and read.kind == READ and rng.random() < 0.5:
                event.words += f" rmw={label[id(read)]}"
                reserved |= {id(read), id(event)}
            if event.kind != FENCE:
                latest[event.thread, event.location] = event
            earlier += [event] * bool(event.kind & READ or id(event) in reserved)
        for event in self.events:
            pairing = Pairing.RESERVED if id(event) in reserved else Pairing.NONE
            marks = [mark for kind, mark, its in known if (kind, its) == (event.kind, pairing)]
            if (mark := rng.choice(marks)) and (event.kind == FENCE or rng.random() < chance):
                event.words = f" {word_for(mark)}{event.words}"

    def text(self, marks):
        rng, lines, pins = self.rng, [], []
        label = {id(event): f"e{number}" for number, event in enumerate(self.events)}
        if marks:
            self.mark(marks, label)
        for event in self.events:
            source = event.source
            if source and rng.random() < self.noise / 4:
                source = rng.choice([w for w in self.writes[event.location] if w is not event])
            name = f"[{label[id(event)]}] " if "pins" in self.features or marks else ""
            form = event.form.format(source and source.value)
            stamps = f" @ {event.begin}:{event.end}".removesuffix(" @ :")
            lines.append(f"{event.thread}: {name}{form}{event.words}{stamps}")
            if source and self.wants("pins", 0.3):
                pins.append(f"{label.get(id(source), 'init')} -> {label[id(event)]}")
        if rng.random() < 0.5:
            lines.sort(key=lambda line: line.partition(":")[0])
        for location, writes in self.writes.items():
            if writes[0].value:
                lines.insert(0, f"init {location} := {writes[0].value}")
            if self.wants("finals", 0.5) or (self.is_cycle and writes[2:]):
                last = rng.choice(writes[-2:]) if rng.random() < self.noise else writes[-1]
                lines.append(f"final {location} == {last.value}")
        return "\n".join([*lines, *pins, ""])


def random_queues(rng):
    """As many wake-ups as woken waits, so that only their order in time can be wrong."""
    woke = [rng.choice([0, 1, 1, 2]) for _ in range(rng.randint(2, 3))]
    operations = [f"notify x {count + rng.randrange(2)} -> {count}" for count in woke]
    operations += ["wait x 0 -> ok"] * sum(woke) + ["wait x 0 -> blocked"] * rng.randrange(2)
    begins = [rng.randrange(10) + 3 * ("notify" in operation) for operation in operations]
    return "".join(
        f"{thread}: {operation} @ {begin}:{begin + rng.choice([0, 1, 5, 20])}\n"
        for thread, (operation, begin) in enumerate(zip(operations, begins, strict=True))
    )


def random_model(rng, one_view=False):
    """The text of a model file. With `one_view` it takes wait and notify."""
    if one_view:
        return _family(rng, "serialize all", [])
    families = [_any_family(rng) for _ in range(rng.choice([1, 1, 1, 2]))]
    return "".join(families) + rng.choice(["", "", "agreeing\n"])


def _any_family(rng):
    per_thread, per_location = rng.random() < 0.45, rng.random() < 0.35
    members = rng.choice(
        ["W | t", "W | t", "W | t & R", "W | t | F", "all"]
        if per_thread
        else ["all", "all", "all", "W | R", "W | F", "W"]
    )
    scopes = " and ".join(["thread t"] * per_thread + ["location x"] * per_location)
    head = f"serialize ({members}) & x" if per_location else f"serialize {members}"
    return _family(rng, f"for each {scopes} {head}" if scopes else head, ["t"] * 2 * per_thread)


def _family(rng, head, more_sets):
    sets = ["R", "R", "W", "W", "F", "R & W", "R | F", "W | F", *more_sets]
    rules = [_rule(rng, sets) for _ in range(rng.choice([0, 1, 1, 1, 2, 2, 2, 3, 3]))]
    clauses = [f"respecting {rule}" for rule in rules] + ["forwarding"] * (rng.random() < 0.3)
    return "\n  ".join([head, *clauses]) + "\n"


def _rule(rng, sets):
    if rng.random() < 0.15:
        others = rng.choice([[], ["rf"], [_relation(rng, sets, 1)]])
        return f"({' | '.join([rng.choice(['po', 'po-loc']), *others, 'superseded'])})+"
    return _relation(rng, sets, rng.choice([0, 1, 1, 2, 2, 3]))


def _relation(rng, sets, depth):
    if not depth:
        return rng.choice(["po", "po", "po", "po-loc", "po-loc", "rf", "rf", "rt", "po-rt"])
    a, b = (_relation(rng, sets, rng.randrange(depth) if n else depth - 1) for n in range(2))
    s, u = (f"[{rng.choice(sets)}]" for _ in range(2))
    return rng.choice(
        [
            *(f"({a} | {b})", f"{a} ; {b}", f"{a} ; {s} ; {b}", f"{a} ; ({s} | {b})"),
            *(f"{s} ; {a}", f"{a} ; {s}", f"{s} ; {a} ; {u}"),
            *(f"({a})+", f"({a} | {b})+", f"(po | {a})+"),
        ]
    )


def random_updates(rng):
    """Short threads on one or two locations, most of which end in an uncertain event."""
    locations, lines, labels = rng.choice([["x0"], ["x0", "x0", "x1"]]), [], []
    for thread in range(rng.randint(2, 5)):
        for maybe in [""] * rng.choice([0, 0, 1, 2]) + [rng.choice(["", "maybe ", "maybe "])]:
            at = rng.choice(locations)
            read, write = f"{at} == {rng.randrange(4)}", f"{at} := {rng.randrange(4)}"
            update = f"{{ {read}; {write} }}"
            operation = rng.choice([update, update, write, update if maybe else read])
            labels.append(f"e{len(labels)}")
            lines.append(f"{thread}: [{labels[-1]}] {maybe}{operation}")
    if rng.random() < 0.6:
        lines.append(f"final x0 == {rng.randrange(4)}")
    if rng.random() < 0.7:
        lines.append(f"{rng.choice(['init', *labels])} -> {rng.choice(labels)}")
    return "\n".join([*lines, ""])
