"""What can go wrong, as exceptions."""


class InputError(ValueError):
    """A trace, a model or a request that mmsat can't accept; prints as `file:line:column: why`."""

    def __init__(
        self, reason: str, file: str | None = None, line: int = 0, column: int = 0
    ) -> None:
        super().__init__(reason, file, line, column)
        self.reason = reason
        self.file = file
        self.line = line
        self.column = column

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line, self.column) if part)
        return f"{place}: {self.reason}" if place else self.reason


class UndecidedError(Exception):
    """A backend gave up. The verdict is unknown, and the message is the reason."""


class OutOfTimeError(UndecidedError):
    """The budget ran out, or its owner cancelled it."""


class TangledError(UndecidedError):
    """A relation has a cycle that passes no member of its view, which the scheduler can't place."""

    def __str__(self) -> str:
        return "the model's relation has a cycle outside a view"


class ConsistentError(Exception):
    """What was to be proved inconsistent is not."""
