"""Names for a history's keys and processes that trace text can hold."""

_LONGEST = 60


class Names:
    """Gives out each name once."""

    def __init__(self) -> None:
        self._taken: set[str] = set()

    def fresh(self, name: str) -> str:
        while name in self._taken:
            name += f".{len(self._taken)}"
        self._taken.add(name)
        return name


def plain(scalar: str) -> str:
    """The letters and digits of a scalar as it is written, with `_` for anything else."""
    text = scalar.rpartition(' "')[2] if scalar[0] == "#" else scalar
    text = text.removeprefix(":").strip('"')[:_LONGEST]
    if text.isascii() and text.isalnum():
        return text
    return "".join([each if _is_letter(each) else "_" for each in text]) or "_"


def _is_letter(character: str) -> bool:
    return f"_{character}".isidentifier() and character.isprintable()
