"""`small_tables_in_parallel` rests on a DuckDB pragma for debugging, which may go at any time."""

import threading

from maritime_sql.engine.duck import DuckRunner
from maritime_sql.options.run import RunOptions


def test_two_threads_share_a_small_table():
    runner, threads, second_thread_came = DuckRunner(RunOptions(threads=2)), set(), threading.Event()

    def wait_for_a_second_thread(numbers):
        threads.add(threading.get_ident())
        if len(threads) > 1:
            second_thread_came.set()
        assert second_thread_came.wait(30), "one thread had the whole table"
        return numbers

    runner.connection.create_function("waited", wait_for_a_second_thread, ["BIGINT"], "BIGINT", type="arrow")
    numbers = runner.query("numbers", "SELECT range AS n FROM range(20000)").materialize()
    with runner.small_tables_in_parallel():
        total = runner.query("total", "SELECT sum(waited(n)) FROM {numbers}", numbers=numbers).row()
    assert total == (sum(range(20000)),)
