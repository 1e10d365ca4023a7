"""An invocation or a completion, as a reader finds it."""

from mmsat.formats.cursor import keyword
from mmsat.formats.jepsen.tokens import ABSENT

INVOKE = keyword("invoke")
OK = keyword("ok")
FAIL = keyword("fail")
INFO = keyword("info")


class Entry:
    """The token of each field, or `ABSENT`. `whole` is the one to blame for a missing field."""

    def __init__(self) -> None:
        self.clear(ABSENT, 0)

    def clear(self, whole: int, line: int) -> int:
        self.whole = whole
        self.line = line
        self.process = self.type = self.function = self.key = self.value = ABSENT
        self.index = self.node = self.time = ABSENT
        return 0
