"""The shared thread pool."""

import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from semseg_plugin.engine.geometry.parallel import compute_in_slices, map_in_threads


@pytest.fixture(autouse=True, scope="module")
def _use_three_threads():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEMSEG_THREADS", "3")
        yield


def test_nested_maps_with_more_items_than_threads_return_results_in_order():
    actual = map_in_threads(lambda row: map_in_threads(lambda column: (row, column), range(20)), range(20))
    assert actual == [[(row, column) for column in range(20)] for row in range(20)]


def test_items_run_concurrently_and_an_exception_in_a_pool_thread_is_raised():
    barrier, calling_thread = threading.Barrier(3, timeout=30), threading.current_thread()

    def raise_in_pool_thread(_):
        barrier.wait()
        if threading.current_thread() is not calling_thread:
            raise ValueError("pool thread")

    with pytest.raises(ValueError, match="pool thread"):
        map_in_threads(raise_in_pool_thread, range(3))


@given(st.integers(0, 50), st.integers(1, 20))
def test_slices_give_the_result_of_the_whole(row_count, slice_size):
    values = np.arange(2 * row_count, dtype=np.int16).reshape(-1, 2)
    actual = compute_in_slices(lambda rows: values[rows] * 3, row_count, slice_size)
    np.testing.assert_array_equal(actual, values * 3, strict=True)


def test_a_nested_map_releases_its_arrays_while_the_pool_is_busy():
    barrier = threading.Barrier(3, timeout=30)

    def is_released(_):
        barrier.wait()
        references = list(map(weakref.ref, map_in_threads(np.zeros, [1, 2, 3])))
        result = all(reference() is None for reference in references)
        barrier.wait()
        return result

    with pytest.MonkeyPatch.context() as patch, ThreadPoolExecutor(2) as pool:
        patch.setattr("semseg_plugin.engine.geometry.parallel._get_thread_pool", lambda _: pool)
        assert map_in_threads(is_released, range(3)) == [True] * 3
