"""Seeded random choices that come out the same on every platform, compiled or not."""

from itertools import accumulate

from mmsat import buffers
from mmsat.workloads.shape import Shape

_MASK = 2**64 - 1
# The constants of Steele, Lea and Flood's SplitMix64.
_GAMMA = 0x9E3779B97F4A7C15
_FIRST_MIX = 0xBF58476D1CE4E5B9
_SECOND_MIX = 0x94D049BB133111EB


class Dice:
    def __init__(self, seed: int) -> None:
        self.state = seed

    def bits(self) -> int:
        """32 random bits."""
        self.state = (self.state + _GAMMA) & _MASK
        mixed = ((self.state ^ (self.state >> 30)) * _FIRST_MIX) & _MASK
        mixed = ((mixed ^ (mixed >> 27)) * _SECOND_MIX) & _MASK
        return mixed >> 32

    def below(self, limit: int) -> int:
        return (self.bits() * limit) >> 32

    def fraction(self) -> float:
        return self.bits() / 4294967296.0


class Turns:
    """Says which thread steps next: in bursts, and the first thread more often than the last."""

    def __init__(self, shape: Shape, threads: int, dice: Dice) -> None:
        self.dice = dice
        self.threads = threads
        self.burst = shape.burst
        self.skewed = shape.skew > 1
        self.shares = buffers.ints_of(_running_shares(threads, shape.skew))
        self.current = self._draw()

    def take(self) -> int:
        if self.burst == 1 or self.dice.below(self.burst) == 0:
            self.current = self._draw()
        return self.current

    def _draw(self) -> int:
        if not self.skewed:
            return self.dice.below(self.threads)
        point = self.dice.below(self.shares[self.threads - 1])
        low, high = 0, self.threads - 1
        while low < high:
            middle = (low + high) // 2
            if self.shares[middle] > point:
                high = middle
            else:
                low = middle + 1
        return low


def _running_shares(threads: int, skew: int) -> list[int]:
    """Each thread's share of 2^30 steps, summed; the time per step grows evenly with the thread."""
    periods = [max(threads - 1, 1) + (skew - 1) * thread for thread in range(threads)]
    totals = list(accumulate(_MASK // period for period in periods))
    return [(total << 30) // totals[threads - 1] for total in totals]
