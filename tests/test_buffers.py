import numpy
import pytest

from mmsat import buffers


@pytest.mark.parametrize("count", [0, 1, 1024, 1025, 1 << 20])
def test_arrays_of_any_size_start_filled(count):
    for array, fill in [(buffers.ints(count, -7), -7), (buffers.longs(count), 0)]:
        assert len(array) == count
        assert (numpy.asarray(array) == fill).all()


def test_small_arrays_never_overlap():
    arrays = [buffers.ints(size % 700, size) for size in range(1, 3000)]
    assert all(set(buffers.to_list(array)) <= {size} for size, array in enumerate(arrays, 1))
