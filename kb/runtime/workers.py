"""Work for each chunk of articles: here, on every core, or on a Dask cluster, by the same functions."""

import contextvars
import gc
import os
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, islice
from multiprocessing import resource_tracker
from typing import Any, TypeVar

from threadpoolctl import ThreadpoolController

from kb.errors import DatabaseError
from kb.runtime import memory
from kb.settings import GC_THRESHOLD
from loaders.errors import InputError, MeshkbError, NetworkError

T = TypeVar("T")

_MOST_CHUNKS_INLINE = 2  # so few chunks are not worth starting processes for
_CHUNKS_PER_WORKER = 3  # under way at once: enough that no worker waits, and few enough to bound memory
_IDLE_SECONDS = 8  # after which a worker leaves, which frees its memory between the stages of a build
_GIVING_WAY = 5  # a worker's niceness: the parent feeds Neo4j, whose one writer must never wait
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_NO_RESTARTS = {"LOKY_MAX_MEMORY_LEAK_SIZE": "1e13"}  # a worker grows as it maps the models, which is no leak
# For glibc. Each chunk allocates the same large arrays anew, and asking the system for them took a tenth of the time.
_KEEP_FREED_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**25), "MALLOC_TRIM_THRESHOLD_": str(2**28)}


@dataclass(frozen=True)
class Saved:
    """Something large that every task needs. A local worker opens it from disk, once."""

    open: Callable[..., Any]
    arguments: tuple[Any, ...]

    def get(self) -> Any:
        return _opened(self)


@lru_cache(maxsize=16)
def _opened(saved: Saved) -> Any:
    return saved.open(*saved.arguments)


def forget_opened() -> None:
    _opened.cache_clear()


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _end_with_parent(parent: int) -> None:
    """A worker whose parent was killed would otherwise wait for ever to hand over its result."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _start_worker(parent: int) -> None:
    # A terminal sends Ctrl-C to the workers too. It is for the parent to act on it, and to say so once.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(*GC_THRESHOLD)
    if os.name != "nt":  # on Windows, a launcher may stand between a worker and its parent
        in_background(lambda: _end_with_parent(parent))
        os.nice(_GIVING_WAY)


def _pool() -> Any:
    import loky

    warnings.filterwarnings("ignore", "A worker (stopped|was restarted) while")  # replaced, with no work lost
    return loky.get_reusable_executor(
        max_workers=memory.worker_count(),
        timeout=_IDLE_SECONDS,
        env=_ONE_THREAD | _NO_RESTARTS | _KEEP_FREED_MEMORY,
        initializer=_start_worker,
        initargs=(os.getpid(),),
    )


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A worker that is started meanwhile inherits this, and so cannot be interrupted while it imports."""
    if sys.platform == "win32":
        yield
        return
    resource_tracker.ensure_running()  # starting it, as the first worker would, lets Ctrl-C through again
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def on_another_core(function: Callable[..., T], *arguments: Any) -> Future[T]:
    pool = _pool()
    with _ctrl_c_held_back():
        return pool.submit(function, *arguments)


def _call(function: Callable[..., T], chunk: Any, *arguments: Any) -> T:
    with _thread_pools().limit(limits=1):  # the same rounding wherever a chunk is done
        opened = [argument.get() if isinstance(argument, Saved) else argument for argument in arguments]
        return function(chunk, *opened)


_last_needed: list[Saved] = []


def _call_in_worker(function: Callable[..., T], chunk: Any, *arguments: Any) -> T:
    """A worker holds the models of one stage at a time."""
    needed = [argument for argument in arguments if isinstance(argument, Saved)]
    if needed != _last_needed:
        forget_opened()
        _last_needed[:] = needed
    return _call(function, chunk, *arguments)


class Workers:
    """This machine's cores, or with `scheduler` the Dask cluster at that address."""

    def __init__(self, scheduler: str | None = None) -> None:
        self.scheduler = scheduler
        self.remote = scheduler is not None
        self._client: Any = None

    def map(self, function: Callable[..., T], chunks: Iterable[Any], *arguments: Any) -> Iterator[T]:
        """function(chunk, *arguments) for each chunk, in order, with a bounded number under way.

        If `chunks` fails, the results of the chunks before that still come first.
        """
        fault: list[MeshkbError] = []

        def until_fault() -> Iterator[Any]:
            try:
                yield from chunks
            except MeshkbError as error:
                fault.append(error)

        todo = until_fault()
        first = list(islice(todo, _MOST_CHUNKS_INLINE + 1))
        if self.remote:
            yield from self._on_cluster(function, chain(first, todo), arguments)
        elif len(first) <= _MOST_CHUNKS_INLINE:
            yield from (_call(function, chunk, *arguments) for chunk in first)
        else:
            yield from self._on_cores(function, chain(first, todo), arguments)
        if fault:
            raise fault[0]

    def _on_cores(self, function: Callable[..., T], chunks: Iterator[Any], arguments: tuple) -> Iterator[T]:
        import loky

        futures = (on_another_core(_call_in_worker, function, chunk, *arguments) for chunk in chunks)
        try:
            yield from _results_in_order(futures, _CHUNKS_PER_WORKER * memory.worker_count())
        except loky.BrokenProcessPool:
            raise DatabaseError(
                "A worker process died, perhaps for lack of memory; it is safe to run this again"
            ) from None

    def _on_cluster(self, function: Callable[..., T], chunks: Iterator[Any], arguments: tuple) -> Iterator[T]:
        client = self._connect()

        def sent_once(saved: Saved) -> Any:
            # A task, unlike scattered data, is run again if the workers that hold its result die.
            return client.submit(_unwrapped, _Opaque(saved.get()), pure=False)

        shared = [sent_once(argument) if isinstance(argument, Saved) else argument for argument in arguments]
        futures = (client.submit(_call_opaque, function, _Opaque(chunk), *shared, pure=False) for chunk in chunks)
        threads = max(sum(client.nthreads().values()), 1)
        yield from _results_in_order(futures, _CHUNKS_PER_WORKER * threads)

    def _connect(self) -> Any:
        if self._client is None:
            try:
                from distributed import Client
            except ImportError:
                raise InputError("--scheduler needs Dask: install meshkb with its extra [dask]") from None
            import dask

            dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"})
            try:
                self._client = Client(self.scheduler, timeout=10, set_as_default=False)
            except (OSError, ValueError):
                raise NetworkError(f"No Dask scheduler answers at {self.scheduler}") from None
        return self._client

    def close(self) -> None:
        if self._client is not None:
            self._client.close()
            self._client = None


class _Opaque:
    """Keeps Dask from searching a value for tasks."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _unwrapped(held: _Opaque) -> Any:
    return held.value


def _call_opaque(function: Callable[..., T], chunk: _Opaque, *arguments: Any) -> T:
    return _call(function, chunk.value, *arguments)


def _results_in_order(futures: Iterator[Any], window: int) -> Iterator[Any]:
    """Taking a future from `futures` submits its task, so at most `window` tasks are under way."""
    under_way = deque(islice(futures, window))
    try:
        while under_way:
            result = under_way.popleft().result()
            under_way.extend(islice(futures, 1))
            yield result
    finally:
        for future in under_way:
            future.cancel()


def in_background(work: Callable[[], T]) -> Future[T]:
    """On a thread that does not outlive an interrupted program.

    The thread shares the caller's context: its stages go to the same watcher, and it writes on the caller's turn.
    """
    future: Future[T] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    context = contextvars.copy_context()
    threading.Thread(target=context.run, args=(run,), daemon=True).start()
    return future


def ahead(items: Iterator[T]) -> Iterator[T]:
    """The same items, each made while the one before it is being used."""
    end: Any = object()
    coming = in_background(lambda: next(items, end))
    while (item := coming.result()) is not end:
        coming = in_background(lambda: next(items, end))
        yield item
