"""The opcodes under test, each as a WebAssembly function that runs it and logs it."""

import re
from collections.abc import Callable
from typing import NamedTuple

OPERATORS = ("add", "sub", "and", "or", "xor", "xchg")
FAMILIES = (
    *("plain_load", "plain_store", "load", "store", "fence"),
    *(*OPERATORS, "cmpxchg", "wait", "notify"),
)


class Size(NamedTuple):
    """The width of a cell, and of the register that an opcode moves it through."""

    width: int
    register: int


SIZES = (Size(64, 64), *(Size(width, register) for width in (32, 16, 8) for register in (32, 64)))

# The trace text of an event, with T for its thread, X its location, A and B its operands, and R
# its result. An atomic store promises a barrier, and the `sync` holds it to that.
_LINES = {
    "plain_load": "T: X == R\n",
    "load": "T: X == R\n",
    "plain_store": "T: X := A\n",
    "store": "T: X := A\nT: sync\n",
    "fence": "T: sync\n",
    "cmpxchg": "T: cmpxchg{width} X A B -> R\n",
    "notify": "T: notify X A -> R\n",
    **{operator: f"T: {operator}{{width}} X A -> R\n" for operator in OPERATORS},
}
_WAIT_RESULTS = ("ok", "not-equal", "timed-out")  # by the number that the opcode returns
_A_DAY = 86_400 * 10**9  # in nanoseconds: no wait should time out, but some hosts need a limit

_AT = "(local.get $at)"
_PARAMETERS = ("$at i32", "$a i64", "$b i64")
_ARITY = {"fence": 0, "plain_load": 1, "load": 1, "cmpxchg": 3}
_NO_RESULT = ("fence", "plain_store", "store")


class Opcode(NamedTuple):
    family: str
    size: Size

    @property
    def name(self) -> str:
        """As the WebAssembly specification spells it."""
        width, register = self.size
        narrow, unsigned = (width, "_u") if width < register else ("", "")
        names = {
            "plain_load": f"i{register}.load{narrow}{unsigned}",
            "plain_store": f"i{register}.store{narrow}",
            "load": f"i{register}.atomic.load{narrow}{unsigned}",
            "store": f"i{register}.atomic.store{narrow}",
            "fence": "atomic.fence",
            "wait": f"memory.atomic.wait{width}",
            "notify": "memory.atomic.notify",
        }
        return names.get(self.family, f"i{register}.atomic.rmw{narrow}.{self.family}{unsigned}")

    @property
    def arity(self) -> int:
        """How many of `$at`, `$a` and `$b` it takes."""
        return _ARITY.get(self.family, 2)

    @property
    def line(self) -> str:
        return _LINES[self.family].format(width=self.size.width)

    def wrote(self, line: str) -> bool:
        """Whether this opcode may have logged that line of a trace."""
        forms = _wait_line("R") if self.family == "wait" else self.line
        patterns = (re.sub("[A-Z]", r"\\S+", form) for form in forms.splitlines())
        return any(re.fullmatch(pattern, line) for pattern in patterns)

    def code(self, *operands: str) -> str:
        """An expression that runs the opcode on `$at`. Operands and the result are i64."""
        register = {"wait": self.size.width, "notify": 32}.get(self.family, self.size.register)
        operands = operands or ("(local.get $a)", "(local.get $b)")
        if register == 32:
            operands = tuple(f"(i32.wrap_i64 {operand})" for operand in operands)
        arguments = [_AT, *operands][: self.arity]
        if self.family == "wait":
            arguments.append(f"(i64.const {_A_DAY})")
        call = f"({' '.join([self.name, *arguments])})"
        gives_i32 = self.family == "wait" or (register == 32 and self.family not in _NO_RESULT)
        return f"(i64.extend_i32_u {call})" if gives_i32 else call

    def function(self, name: str, code: str, line: str | None, place: Callable[[str], int]) -> str:
        """A function that runs `code` and logs this opcode. `place` stores a form in the module."""
        arity, gives = self.arity, self.family not in _NO_RESULT
        head = [f"(param {parameter})" for parameter in _PARAMETERS[:arity]]
        head += ["(result i64)"] * gives
        head += [f"(local {local})" for local in (*_PARAMETERS[arity:], "$result i64")]
        run = f"(local.set $result {code})" if gives else code
        if self.family == "wait":
            steps = self._wait(run, place)
        elif self.family == "notify":
            steps = self._notify(run, place(self.line))
        else:
            steps = [run, self._log(f"(i32.const {place(line or self.line)})")]
        steps += ["(local.get $result)"] * gives
        return "\n  ".join([f"(func {name} {' '.join(head)}", *steps]) + ")"

    def _log(self, form: str) -> str:
        # The opcode got its operands whole, and must wrap them itself.
        mask = f"(i64.const {2**self.size.width - 1})"
        operands = f"(i64.and (local.get $a) {mask}) (i64.and (local.get $b) {mask})"
        return f"(call $log {form} {_AT} {operands} (local.get $result))"

    def _wait(self, run: str, place: Callable[[str], int]) -> list[str]:
        """The log says `blocked` until the wait returns, and for good if the watchdog ends it."""
        steps = [
            "(if (call $stopped) (then (return (i64.const 0))))",
            f"(i32.store offset=8 (global.get $desk) {_AT})",
            self._log(f"(i32.const {place(_wait_line('blocked'))})"),
            run,
            "(if (i32.and (call $stopped) (i64.ne (local.get $result) (i64.const 1)))",
            "  (then (return (local.get $result))))",
            "(call $forget_last_entry)",
        ]
        form = "(unreachable)"
        for number, result in enumerate(_WAIT_RESULTS):
            matches = f"(i64.eq (local.get $result) (i64.const {number}))"
            found = f"(i32.const {place(_wait_line(result))})"
            form = f"(if (result i32) {matches} (then {found}) (else {form}))"
        return [*steps, self._log(form)]

    def _notify(self, run: str, form: int) -> list[str]:
        """Once the watchdog has emptied the queues, a count says nothing, and is not logged."""
        return [run, f"(if (i32.eqz (call $stopped)) (then {self._log(f'(i32.const {form})')}))"]


def _wait_line(result: str) -> str:
    return f"T: wait X A -> {result}\n"
