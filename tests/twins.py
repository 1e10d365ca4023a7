"""Other traces that settle a trace's verdict: it is consistent just if one of its twins is."""

import random
import re
from collections import defaultdict
from contextlib import suppress
from itertools import product

from mmsat import InputError, parse

_EVENT = re.compile(r"(\w+): ")


def with_unknowns(rng, text):
    """Hide the values of up to two reads, and mostly those that memory starts with."""
    reads = [*re.finditer(r"(?m)^\w+: .*?== (\d+)", text)]
    for read in sorted(
        rng.sample(reads, min(len(reads), rng.randrange(3))), key=lambda r: -r.end()
    ):
        text = f"{text[: read.start(1)]}?{text[read.end() :]}"
    if rng.random() < 0.25:
        return text
    labels = re.findall(r"(?m)^\w+: \[(\w+)\] .*== ", text)
    if labels and rng.random() < 0.3:  # it may not suit the value that memory must start with
        label = rng.choice(labels)
        text = re.sub(rf"(?m)^\w+ -> {label}\n", "", text) + f"init -> {label}\n"
    return "init ?\n" + re.sub(r"(?m)^init .*\n", lambda line: rng.choice(["", "", line[0]]), text)


def with_every_value(text):
    """Each `?`, and each location under `init ?`, with every value that could matter there."""
    values = defaultdict(set)
    for location, value in re.findall(r"(x\d+) (?:== |:= )?(\d+)", text):
        values[location].add(value)
    if "init ?\n" in text:
        unknown = sorted(set(re.findall(r"x\d+", text)) - set(re.findall(r"init (x\d+)", text)))
        text = text.replace("init ?\n", "".join(f"init {x} := ?\n" for x in unknown))
    holes = re.findall(r"(x\d+) [=:]= \?", text)
    for chosen in product(*(sorted({*values[x], "0", "99"}) for x in holes)):
        for filled in _without_pinned_updates(text.replace("?", "%s") % chosen):
            with suppress(InputError):  # the values may not suit a pin
                parse(filled)
                yield filled


def _without_pinned_updates(text):
    """With each choice of them left out, if uncertain: then the pin need not suit the values."""
    labels = [each for each in re.findall(r"\[(\w+)\] maybe", text) if f"-> {each}\n" in text]
    for patterns in product(*(("^$", rf"^.*(\[{each}\] .*|-> {each})\n") for each in labels)):
        yield re.sub("|".join(patterns), "", text, flags=re.M)


def reshuffled(text):
    """The threads' lines in another interleaving."""
    rng = random.Random(text)
    threads, before, after = defaultdict(list), [], []
    for line in text.splitlines():
        if event := _EVENT.match(line):
            threads[event[1]].append(line)
        else:
            (before if line.startswith("init ") and "->" not in line else after).append(line)
    turns = [thread for thread, lines in threads.items() for _ in lines]
    rng.choice([rng.shuffle, rng.shuffle, list.reverse])(turns)
    lines = [threads[thread].pop(0) for thread in turns]
    return "\n".join([*before, *lines, *after, ""])


def misleadingly_stamped(text):
    """For a model that ignores time."""
    rng, begun = random.Random(text), {}

    def stamped(line):
        if not (event := _EVENT.match(line := line.partition(" @")[0])):
            return line
        begin, span, operation = rng.randrange(100), rng.randrange(5), line[event.end() :]
        if operation == "begin":
            begun[event[1]] = begin
            return f"{line} @ {begin}:"
        if event[1] in begun:
            return f"{line} @ :{begun[event[1]] + span}" if operation == "commit" else line
        return f"{line} @ {begin}:{'' if re.search('maybe|blocked', line) else begin + span}"

    return "\n".join([*map(stamped, text.splitlines()), ""])
