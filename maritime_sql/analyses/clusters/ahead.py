"""Lets the engine work on later shards while Python tracks this one."""

from collections import deque
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")


def made_ahead(items: Iterator[T], ahead: int) -> Generator[T, None, None]:
    """The items, made by another thread. The lead grows by one an item, so an early stop wastes little.

    Once this ends or is closed, that thread is idle.
    """
    maker = ThreadPoolExecutor(1)
    try:
        coming = deque([maker.submit(next, items, None)])
        while (item := coming.popleft().result()) is not None:
            coming.extend(maker.submit(next, items, None) for _ in range(min(2, ahead - len(coming))))
            yield item
    finally:
        maker.shutdown(cancel_futures=True)
