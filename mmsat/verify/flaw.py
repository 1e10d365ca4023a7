"""How the verifier says no."""


class FlawError(Exception):
    """What is wrong with a witness or a refutation."""
