"""Answering together the requests that arrive together. Most of the time for one text is the same for twenty."""

import threading
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from kb import DatabaseError

Options = TypeVar("Options", bound=Hashable)
Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_REQUESTS = 32  # in a batch; a larger one is no faster for each, and keeps them all waiting


@dataclass(eq=False)
class _Request(Generic[Options, Item, Result]):
    options: Options
    item: Item
    answer: Future[Result] = field(default_factory=Future)


class Batcher(Generic[Options, Item, Result]):
    """`work` gives a result for each item, in order. A request never waits for others to arrive.

    One batch is worked on at a time, by the thread of its first request. The next is what has arrived meanwhile.
    Two at a time are slower, since each is then half as large.
    """

    def __init__(self, work: Callable[[Options, list[Item]], Sequence[Result]]) -> None:
        self._work = work
        self._waiting: list[_Request[Options, Item, Result]] = []
        self._is_busy = False
        self._changed = threading.Condition()

    def results(self, options: Options, items: list[Item]) -> list[Result]:
        """Several items are a batch already, and may take long, so they hold up no other request."""
        if len(items) != 1:
            return list(self._work(options, items))
        request: _Request[Options, Item, Result] = _Request(options, items[0])
        if batch := self._wait_for_turn(request):
            try:
                self._answer(batch)
            finally:
                with self._changed:
                    self._is_busy = False
                    self._changed.notify_all()
        return [request.answer.result()]

    def _wait_for_turn(self, request: _Request[Options, Item, Result]) -> list[_Request[Options, Item, Result]]:
        """The batch that this thread is to answer, or none if another has answered its request."""
        with self._changed:
            self._waiting.append(request)
            self._changed.wait_for(lambda: request.answer.done() or self._is_next(request))
            if request.answer.done():
                return []
            self._is_busy = True
            batch = [other for other in self._waiting if other.options == request.options][:_MOST_REQUESTS]
            self._waiting = [other for other in self._waiting if other not in batch]
            return batch

    def _is_next(self, request: _Request[Options, Item, Result]) -> bool:
        return not self._is_busy and self._waiting[0] is request

    def _answer(self, batch: list[_Request[Options, Item, Result]]) -> None:
        """If a request may be at fault, each is tried alone, so that one's fault is not another's answer."""
        try:
            results = self._work(batch[0].options, [request.item for request in batch])
        except Exception as error:
            for request in batch:
                if len(batch) == 1 or isinstance(error, DatabaseError):
                    request.answer.set_exception(error)
                else:
                    self._answer([request])
            return
        for request, result in zip(batch, results):
            request.answer.set_result(result)
