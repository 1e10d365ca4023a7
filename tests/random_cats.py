"""Random `.cat` files, from a `random.Random`."""

from mmsat.model.architectures import ANY_MACHINE, ARCHITECTURES

EVERY_ARCHITECTURE = (ANY_MACHINE, *ARCHITECTURES)

_COMMUNICATION = "rf rf rfe rfe rfi co co coe coi fr fr fre fri".split()  # noqa: SIM905
_ORDERS = "po po po po-loc po-loc addr data ctrl rmw".split()  # noqa: SIM905
_OTHERS = "loc int ext id amo lxsx si".split()  # noqa: SIM905


def random_cat(rng, architecture=ANY_MACHINE):
    """Anything that the language allows. Many such models allow no trace, or every one."""
    return _Anything(rng, architecture).text()


def realistic_cat(rng, architecture=ANY_MACHINE):
    """A variation on the shapes that real models have. It allows what sequential runs do."""
    return _Realistic(rng, architecture).text()


class _File:
    def __init__(self, rng, architecture):
        self.rng = rng
        self.lines = [f"{architecture.titles[0].upper()} random"] if architecture.titles else []
        self.own_sets = [name for name, sorts in architecture.sets.items() if sorts]

    def pick(self, *options):
        """An option may be a function, which is called only if it is picked."""
        option = self.rng.choice(options)
        return option() if callable(option) else option

    def some(self, chance, text):
        return text if self.rng.random() < chance else ""

    def let(self, value):
        name = f"r{len(self.lines)}"
        self.lines.append(f"let {name} = {value}")
        return name


class _Anything(_File):
    def text(self):
        self.names = []
        for _ in range(self.rng.randrange(3)):
            self.names += self.pick(lambda: [self.let(self.relation(2))], self.recursion)
        self.lines += [self.test() for _ in range(self.pick(1, 1, 2, 3))]
        if self.rng.random() < 0.3:
            self.lines.append(f"{self.pick('flag', 'undefined_unless')} {self.test()} as raised")
        return "\n".join([*self.lines, ""])

    def test(self):
        a, b = self.relation(self.pick(1, 2, 3)), self.rng.sample(_COMMUNICATION, 3)
        return self.some(0.06, "~") + self.pick(
            *(f"acyclic {a}", f"acyclic {a} | {b[0]}", f"acyclic {a} | {' | '.join(b)}"),
            *(f"irreflexive {a}", f"irreflexive {a} ; {b[0]}", f"irreflexive ({a} | {b[0]})+"),
            *(f"empty {a}", f"empty {a} & ({b[0]} ; {b[1]}?)", lambda: f"empty {self.set(2)}"),
        )

    def recursion(self):
        """Each body is monotone, though it may subtract an unknown twice."""
        names = [f"r{len(self.lines)}{letter}" for letter in "abc"[: self.pick(1, 1, 2, 3)]]
        bodies = []
        for _ in names:
            x, y = self.rng.choices(names, k=2)
            a, b = self.relation(1), self.relation(0)
            shapes = [x, f"{x} ; {y}", f"{x} ; {a}", f"{a} ; {x}", f"{a} ; {x} ; {b}", f"{x}^-1"]
            shapes += [f"({x} ; {a}) & {b}", f"{a} \\ ({b} \\ {x})", f"[range({x})] ; {a}"]
            bodies.append(" | ".join([self.relation(1), *self.rng.sample(shapes, self.pick(1, 2))]))
        self.lines.append("let rec " + " and ".join(map("{} = {}".format, names, bodies)))
        return names

    def relation(self, depth):
        if not depth:
            basic = self.pick(_COMMUNICATION, _COMMUNICATION, _ORDERS, _ORDERS, _OTHERS)
            return self.rng.choice(self.names if self.names and self.rng.random() < 0.3 else basic)
        a, b = self.relation(depth - 1), self.relation(self.rng.randrange(depth))
        s, t = self.set(depth - 1), self.set(0)
        return self.pick(
            *(f"({a} {operator} {b})" for operator in "||;;;&\\"),
            *(f"({a}{operator})" for operator in ("+", "*", "?", "^-1")),
            *(f"([{s}] ; {a})", f"({a} ; [{s}])", f"({a} ; [{s}] ; {b})", f"({a} & {s} * {t})"),
            *(f"({a} \\ {s} * {t})", f"({a} & ~{b})", f"({a} & loc)", f"({a} & ext)"),
            *(f"singlestep({a})", f"fencerel({s})", f"(let it = {a} in it ; it | {b})"),
        )

    def set(self, depth):
        if not depth:
            return self.rng.choice(self.pick(self.own_sets or "F", "RRWWMF", ["R", "W", "IW", "_"]))
        s, t = self.set(depth - 1), self.set(0)
        return self.pick(
            *(s, f"({s} | {t})", f"({s} & {t})", f"({s} \\ {t})", f"(~{s})"),
            lambda: f"{self.pick('domain', 'range')}({self.relation(depth - 1)})",
        )


class _Realistic(_File):
    def text(self):
        kept = [self.let(self.preserved()) for _ in range(self.pick(1, 2, 4, 6, 9))]
        self.lines.append(f"let ppo = {' | '.join(kept)}")
        axioms = self.pick(self.one_order, self.one_order, self.happens_before, self.propagation)
        axioms = [*axioms, self.some(0.9, self.coherence()), self.some(0.7, self.atomicity())]
        self.rng.shuffle(axioms)
        return "\n".join([*self.lines, *filter(None, axioms), ""])

    def set(self):
        own = self.rng.choices(self.own_sets or "RW", k=2)
        return self.pick("R", "W", "M", "R", "W", own[0], f"({own[0]} | {own[1]})", "(R \\ W)")

    def fence(self):
        barrier = self.pick("F", f"F & ({' | '.join(self.rng.choices(self.own_sets or 'F', k=3))})")
        return f"[{self.set()}] ; fencerel({barrier}) ; [{self.set()}]"

    def preserved(self):
        s, t, dependency = self.set(), self.set(), self.pick("addr", "data", "(addr | data)")
        unwritten = f"(po-loc \\ (po-loc{self.some(0.3, '?')} ; [W] ; po-loc))"
        return self.pick(
            *(f"[{s}] ; po ; [{t}]", f"[{s}] ; po", f"po ; [{t}]", f"po & {s} * {t}"),
            *(f"po \\ {s} * {t}", "po \\ W * R", self.fence, self.fence, self.fence),
            *(f"[{s}] ; po-loc ; [{t}]", "po-loc ; [W]", "po \\ loc", "coi | fri", "rmw"),
            *(dependency, f"ctrl ; [{t}]", f"addr ; po ; [{t}]", f"{dependency} ; rfi"),
            *(f"(ctrl | addr ; po) ; [F] ; po ; [{t}]", f"[{s}] ; rfi", "[range(rmw)] ; rfi"),
            *(f"{dependency} ; [W] ; {unwritten} ; [R]", f"[{s}] ; {unwritten} ; [{t}]"),
            f"([R] ; {unwritten} ; [R]) \\ (rf^-1 ; rf)",
            f"([{s}] ; po-loc ; [R]) \\ (rf^-1 ; rf)",
            *("po-loc & (fre ; rfe)", "po-loc & (coe ; rfe)", "(po-loc | data)+ ; [W]"),
            f"[range([{s}] ; rmw ; [{t}])] ; po",
        )

    def coherence(self):
        return self.pick(
            *["acyclic po-loc | rf | co | fr"] * 4,
            *("acyclic (po & loc) | (co | fr | rf)", 'include "cos-opt.cat"'),
            *("irreflexive po ; (rf | co | fr)+", "acyclic po-loc \\ R * R | rf | co | fr"),
            *("acyclic po-loc | rfe | co | fr", "acyclic po-loc | rf | co"),
        )

    def atomicity(self):
        return self.pick(
            *["empty rmw & (fre ; coe)"] * 4,
            *("empty rmw & (fr ; co)", "irreflexive fre ; coe ; rmw^-1", "irreflexive fr ; co"),
        )

    def one_order(self):
        rf = self.pick("rfe", "rfe", "rfe", "rf", f"rfe ; [{self.set()}]", "(rf \\ int)")
        com = self.pick("co | fr", "co | fr", "co | fr", "coe | fre", "co", "fr", "co ; rfe? | fr")
        more = self.some(0.2, self.pick(" | po ; [W] ; coi", " | fre ; rfe", " | fr ; po ; [W]"))
        order = f"ppo | {rf} | {com}{more}"
        return [self.pick(*[f"acyclic {order}"] * 3, f"irreflexive ({order})+")]

    def happens_before(self):
        sequence = self.pick("", "", "po-loc? ; ", "(rf ; [R & W])* ; ", "po-loc? ; (rf ; rmw)* ; ")
        fenced = self.rng.random() < 0.4
        before, after = ("([F] ; po)? ; ", " ; (po ; [F])?") if fenced else ("", "")
        release, acquire = (self.pick("_", self.set, f"F | {self.set()}") for _ in range(2))
        sw = self.let(f"[{release}] ; {before}{sequence}rf{after} ; [{acquire}]")
        hb = self.let(f"({self.pick('po', 'po', 'po', 'ppo')} | {sw})+")
        eco = self.let(self.pick("(rf | co | fr)+", "rf | (co | fr) ; rf?", "co | fr"))
        strong, between = self.set(), self.pick(hb, f"{hb} & loc", f"(po \\ loc) ; {hb}")
        return [
            self.pick(f"irreflexive {hb} ; ({eco})?", f"acyclic {hb} & loc | co | fr | rf"),
            self.some(0.5, self.pick("acyclic po | rf", "acyclic ppo | rf", f"acyclic {hb} | co")),
            self.some(0.4, f"acyclic [{strong}] ; (po | {between} | co | fr) ; [{strong}]"),
            self.some(0.3, f"acyclic [F] ; ({hb} | {hb} ; ({eco}) ; {hb}) ; [F]"),
            self.some(0.3, f"irreflexive [R & W] ; ({eco})"),
        ]

    def propagation(self):
        local = self.pick("0", "0", self.recursion)
        strong, weak = self.let(self.fence()), self.let(self.fence())
        hb = self.let(f"ppo | {local} | {strong} | {weak} | rfe")
        base = self.let(f"rfe? ; ({strong} | {weak}) ; {hb}*")
        com = self.pick("(rf | co | fr)*", "fr? ; rfe?", "(fre | coe)? ; rfe?")
        prop = self.let(f"{base} & W * W | {com} ; {base}? ; {strong} ; {hb}*")
        return [
            f"acyclic {hb}",
            self.some(0.8, f"irreflexive {self.pick('fre', 'fr')} ; {prop} ; {hb}*"),
            self.some(0.8, f"acyclic co | {prop}"),
        ]

    def recursion(self):
        """Each relation leads from the start (`i`) or the end (`c`) of an access to another's."""
        ii, ci, cc = (self.let(self.preserved()) for _ in range(3))
        self.lines += [
            f"let rec ii = {ii} | ci | ic ; ci | ii ; ii and ic = ii | cc | ic ; cc | ii ; ic "
            f"and ci = {ci} | ci ; ii | cc ; ci and cc = {cc} | ci | ci ; ic | cc ; cc"
        ]
        return "[R] ; (ii ; [R] | ic ; [W])"
