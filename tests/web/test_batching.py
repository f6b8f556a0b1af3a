import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from kb.errors import DatabaseError
from kb.web.batching import Batcher


def asked_while_busy(divide, requests, meanwhile=lambda batcher: None):
    """The answers to requests that arrive while (60, [1]) is worked on, and all the batches that were tried."""
    batches = []
    may_go_on = threading.Event()

    def work(factor, numbers):
        batches.append((factor, sorted(numbers)))
        if numbers == [1]:
            may_go_on.wait(60)
        return [divide(factor, number) for number in numbers]

    batcher = Batcher(work)
    with ThreadPoolExecutor(len(requests) + 1) as threads:
        threads.submit(batcher.results, 60, [1])
        while not batches:
            time.sleep(0.01)
        answers = [threads.submit(batcher.results, *request) for request in requests]
        while len(batcher._waiting) < len(requests):
            time.sleep(0.01)
        meanwhile(batcher)
        may_go_on.set()
    return answers, sorted(batches[1:])


def test_requests_that_wait_are_answered_together_and_each_gets_its_own():
    answers, batches = asked_while_busy(int.__floordiv__, [(60, [2]), (60, [4]), (120, [4]), (120, [0])])
    assert [answer.result() for answer in answers[:3]] == [[30], [15], [30]]
    with pytest.raises(ZeroDivisionError):
        answers[3].result()
    assert batches == [(60, [2, 4]), (120, [0]), (120, [0, 4]), (120, [4])]


def test_a_request_of_several_items_does_not_wait_its_turn():
    def meanwhile(batcher):
        assert batcher.results(60, [5, 6]) == [12, 10]

    _, batches = asked_while_busy(int.__floordiv__, [(60, [2])], meanwhile)
    assert batches == [(60, [2]), (60, [5, 6])]


def test_a_batch_is_not_tried_again_one_by_one_when_neo4j_is_down():
    def divide(*_):
        raise DatabaseError("Neo4j does not answer")

    answers, batches = asked_while_busy(divide, [(60, [2]), (60, [4])])
    assert [type(answer.exception()) for answer in answers] == [DatabaseError, DatabaseError]
    assert batches == [(60, [2, 4])]
