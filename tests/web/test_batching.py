import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from kb.web.batching import Batcher


def test_requests_that_wait_are_answered_together_and_each_gets_its_own():
    batches = []
    may_go_on = threading.Event()

    def work(factor, numbers):
        batches.append((factor, sorted(numbers)))
        may_go_on.wait(60)
        return [factor // number for number in numbers]

    batcher = Batcher(work)
    asked = [(60, [2, 3]), (60, [4]), (120, [4]), (120, [0]), (60, [])]
    with ThreadPoolExecutor(6) as threads:
        first = threads.submit(batcher.results, 60, [1])
        while not batches:
            time.sleep(0.01)
        others = [threads.submit(batcher.results, *request) for request in asked]
        while len(batcher._waiting) < len(asked):
            time.sleep(0.01)
        may_go_on.set()
    assert [answer.result() for answer in (first, *others[:3], others[4])] == [[60], [30, 20], [15], [30], []]
    with pytest.raises(ZeroDivisionError):
        others[3].result()
    assert sorted(batches) == [(60, [1]), (60, [2, 3, 4]), (120, [0]), (120, [0, 4]), (120, [4])]
