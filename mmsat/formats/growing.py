"""Copies of buffers with room for more; the added room is zero and takes no memory until used."""

from mmsat import buffers
from mmsat.buffers import Bytes, Ints, Longs


def more_octets(array: Bytes, used: int, capacity: int) -> Bytes:
    larger = buffers.octets(capacity)
    for index in range(used):
        larger[index] = array[index]
    return larger


def more_ints(array: Ints, used: int, capacity: int) -> Ints:
    larger = buffers.ints(capacity, 0)
    for index in range(used):
        larger[index] = array[index]
    return larger


def more_longs(array: Longs, used: int, capacity: int) -> Longs:
    larger = buffers.longs(capacity)
    for index in range(used):
        larger[index] = array[index]
    return larger
