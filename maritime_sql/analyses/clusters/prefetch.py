"""Lets the engine work on later shards while Python tracks this one."""

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def prefetched(items: Iterator[T], most_ahead: int) -> Generator[T, None, None]:
    """The items, made by another thread.

    That thread gets one item further ahead with each item taken, so that an early stop wastes little work.
    Once this generator ends or is closed, the thread is idle.
    """
    maker = ThreadPoolExecutor(1)
    try:
        coming = deque([maker.submit(next, items, None)])
        while (item := coming.popleft().result()) is not None:
            coming.extend(maker.submit(next, items, None) for _ in range(min(2, most_ahead - len(coming))))
            yield item
    finally:
        maker.shutdown(cancel_futures=True)
