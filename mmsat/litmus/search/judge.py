"""What a search asks of a model."""

from mmsat.evidence import Witness


class Judge:
    """Stands for the choices that are made so far, and never changes.

    This one knows no model. It objects to nothing, and so owes no witness.
    """

    def reading(self, read: int, sources: list[int]) -> "Judge | None":
        """Where `read` has one of these sources; or `None`, if that is plainly ruled out."""
        return self

    def ending(self, location: int, write: int) -> "Judge | None":
        """As `reading`, for the last write to a location."""
        return self

    def objects(self) -> bool:
        """If so, the model allows no execution with these choices. If not, it may still not."""
        return False

    def witness(self) -> Witness | None:
        """An allowed execution with these choices, whatever the values are, if there is one."""
        raise NotImplementedError

    def flaw(self, witness: Witness) -> str | None:
        """What the verifier holds against it, now that the skeleton's trace has its values."""
        raise NotImplementedError
