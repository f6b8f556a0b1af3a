"""The connection to Neo4j: named statements, transactions, the marker and the writers' lock."""

import asyncio
import logging
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

import neo4j
import tenacity
from neo4j.exceptions import AuthError, DriverError, Neo4jError, ServiceUnavailable, SessionExpired

import cypher
from kb.errors import DatabaseError
from kb.graph.turn import Turn
from kb.runtime import disk
from kb.runtime.progress import log
from kb.runtime.server.process import Server

FORMAT = 2
OLDEST_NEO4J = (5, 26)

_RETRY_SECONDS = 8  # long enough for a deadlock or a cluster's change of leader, and short enough to wait for
_FIRST_RETRY_SECONDS = 0.05
_IDLE_SECONDS = 10  # a connection that has lain idle for longer is tested before it is used
_QUIET_WAIT_SECONDS = 2  # a writer that has waited longer for its turn says so

# Neo4j's status codes.
_TIMED_OUT = (
    "Neo.ClientError.Transaction.TransactionTimedOut",
    "Neo.ClientError.Transaction.TransactionTimedOutClientConfiguration",
)
_COULD_NOT_WRITE_ITS_FILES = (
    "Neo.DatabaseError.Transaction.TransactionLogError",
    "Neo.DatabaseError.Transaction.TransactionCommitFailed",
)

logging.getLogger("neo4j").addHandler(logging.NullHandler())  # its warnings come back as our errors

T = TypeVar("T")
Step = tuple[str, dict[str, Any]]  # Cypher and its parameters


class TimeLimitError(DatabaseError):
    """Neo4j ended a transaction that had run out of time."""


def step(name: str, /, **parameters: Any) -> Step:
    return cypher.statement(name), parameters


def facts_changed(full: str | None = None, mesh: bool = False, removed: int = 0) -> Step:
    """The step that goes with every write of facts.

    `full` says why the next build must be a full one, and `removed` counts the articles that the write deletes.
    """
    return step("marker.raise", full=full, mesh=mesh, removed=removed)


def batches(items: Iterable[T], size: int) -> Iterator[list[T]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def connect(uri: str, user: str, password: str) -> neo4j.Driver:
    try:
        return neo4j.GraphDatabase.driver(
            uri,
            auth=(user, password),
            telemetry_disabled=True,
            notifications_min_severity="OFF",
            connection_timeout=10,
            liveness_check_timeout=_IDLE_SECONDS,
            max_transaction_retry_time=_RETRY_SECONDS,
            initial_retry_delay=_FIRST_RETRY_SECONDS,
        )
    except (DriverError, ValueError):
        raise DatabaseError("MESHKB_URI should look like bolt://localhost:7687") from None


def _may_pass(error: BaseException) -> bool:
    return isinstance(error, DriverError | Neo4jError) and error.is_retryable()


_tried_again = tenacity.retry(
    retry=tenacity.retry_if_exception(_may_pass),
    wait=tenacity.wait_exponential(_FIRST_RETRY_SECONDS, max=1),
    stop=tenacity.stop_after_delay(_RETRY_SECONDS),
    reraise=True,
)


@_tried_again
def _read_whole(session: neo4j.Session, text: str, parameters: dict[str, Any]) -> list[neo4j.Record]:
    """In one round trip, where a transaction function of the driver takes three."""
    return list(session.run(text, parameters))


@_tried_again
def _begin_streaming(session: neo4j.Session, text: str, parameters: dict[str, Any]) -> neo4j.Result:
    """The driver tries only whole transactions again. A stream can be, until its first record is handed on."""
    result = session.run(text, parameters)
    result.peek()
    return result


class Store:
    """One database. `place` names it in messages, and `folder` is the knowledge base's if its Neo4j is managed."""

    def __init__(self, driver: neo4j.Driver, database: str | None, place: str, folder: Path | None = None) -> None:
        self.driver = driver
        self.database = database
        self.place = place
        self.folder = folder
        self.lost_its_server = False
        # Threads that a writer starts with `in_background` inherit its turn. Other threads have none.
        self._turn: ContextVar[Turn | None] = ContextVar("turn", default=None)
        self._one_write_at_a_time = threading.Lock()  # two transactions would deadlock on hubs such as Humans

    @contextmanager
    def session(self, **options: Any) -> Iterator[neo4j.Session]:
        """A session of the driver, whose errors become ours."""
        # The shared bookmarks let a cluster's readers see what was just written.
        bookmarks = self.driver.execute_query_bookmark_manager
        try:
            with self.driver.session(database=self.database, bookmark_manager=bookmarks, **options) as session:
                try:
                    yield session
                except KeyboardInterrupt:
                    # Closing would wait for the statement to end. A cancelled session drops its connection.
                    session.__exit__(asyncio.CancelledError, None, None)
                    raise
        except (DriverError, Neo4jError) as error:
            raise self._explained(error) from None

    def _explained(self, error: DriverError | Neo4jError) -> DatabaseError:
        if isinstance(error, AuthError):
            return DatabaseError(f"Neo4j at {self.place} refused the user name or the password")
        if isinstance(error, ServiceUnavailable | SessionExpired):
            self.lost_its_server = True
            self.require_room()  # a managed server ends when its disk is full
            return DatabaseError(f"Neo4j at {self.place} does not answer; it is safe to run this again")
        if isinstance(error, DriverError):
            return DatabaseError(f"Neo4j at {self.place}: {error}")
        message = " ".join((error.message or str(error)).split())
        kind = TimeLimitError if error.code in _TIMED_OUT else DatabaseError
        return kind(f"Neo4j: {message}")

    def require_room(self) -> None:
        """Raise DiskFullError if a managed server's disk is down to the reserve."""
        if self.folder:
            disk.require_room(self.folder)

    def _in_a_transaction(self, work: Callable[[neo4j.ManagedTransaction], T]) -> T:
        """The driver tries `work` again after a deadlock or a lost connection."""
        with self.session() as session:
            try:
                return session.execute_write(work)
            except Neo4jError as error:
                if self.folder and error.code in _COULD_NOT_WRITE_ITS_FILES:
                    self._kill_before_it_harms_its_log(self.folder)
                raise

    def _kill_before_it_harms_its_log(self, folder: Path) -> None:
        """The JVM ends by itself on a full disk, but not on a spent quota or on Windows. See `configuration`."""
        Server(folder).kill()
        self.lost_its_server = True
        self.require_room()
        raise DatabaseError(f"Neo4j could not write to {folder}; check its disk and your quota, and run this again")

    def run(self, text: str, parameters: dict[str, Any]) -> Iterator[neo4j.Record]:
        """Stream the records of a statement that may manage its own transactions, and is safe to repeat."""
        with self.session() as session:
            yield from _begin_streaming(session, text, parameters)

    def records(self, name: str, /, **parameters: Any) -> list[neo4j.Record]:
        """Of a statement that only reads."""
        with self.session() as session:
            return _read_whole(session, cypher.statement(name), parameters)

    def rows(self, name: str, /, **parameters: Any) -> list[dict[str, Any]]:
        return [dict(record) for record in self.records(name, **parameters)]

    def column(self, name: str, /, **parameters: Any) -> list[Any]:
        return [record[0] for record in self.records(name, **parameters)]

    def value(self, name: str, /, **parameters: Any) -> Any:
        """The first value of the first record, or None if there is no record."""
        values = self.column(name, **parameters)
        return values[0] if values else None

    def joined(self, name: str, /, **parameters: Any) -> list[Any]:
        """The items of a statement that gives a long list in several records, each with a part of it."""
        return [item for [part] in self.run(*step(name, **parameters)) for item in part]

    def write(self, *steps: Step) -> None:
        """All steps in one transaction. It is refused if the disk is nearly full, or if the writer's turn is over."""
        self.write_stepwise(lambda: steps)

    def write_stepwise(self, steps: Callable[[], Iterable[Step]]) -> None:
        """Like `write`, but each step runs before the next is asked for. So a generator can take a lock, then read."""
        turn = self._turn.get()

        def work(transaction: neo4j.ManagedTransaction) -> None:
            for text, parameters in steps():
                transaction.run(text, parameters).consume()
            if turn:
                turn.confirm()

        with self._one_write_at_a_time, turn.in_use() if turn else nullcontext():
            self.require_room()
            self._in_a_transaction(work)

    def write_rows(self, name: str, rows: Iterable[Any], *also: Step, size: int = 5_000) -> None:
        """A statement over $rows, in a transaction for each batch, with `also` in each."""
        for batch in batches(rows, size):
            self.write(step(name, rows=batch), *also)

    def marker(self) -> dict[str, Any]:
        return self.value("marker.read") or {}

    def counts(self) -> dict[str, int]:
        return self.rows("marker.counts")[0]

    def open(self) -> None:
        """Check the server and the format, and set up an empty database. A refusal writes nothing."""
        self._require_supported_neo4j()
        marker = self.marker()
        if not marker:
            self._set_up()
        elif marker["format"] > FORMAT:
            raise DatabaseError(f"This knowledge base has format {marker['format']}; upgrade meshkb to open it")

    def _require_supported_neo4j(self) -> None:
        with self.session() as session:  # without retries, so that a wrong address is reported at once
            agent = session.run(*step("marker.read")).consume().server.agent
        numbers = re.findall(r"\d+", agent.partition("/")[2])  # as in Neo4j/5.26.30 or Neo4j/5.27-aura
        if tuple(map(int, numbers[:2])) < OLDEST_NEO4J:
            raise DatabaseError(f"{self.place} runs {agent}; meshkb needs Neo4j 5.26 or later")

    def _set_up(self) -> None:
        if labels := self.column("marker.foreign_labels"):
            raise DatabaseError(
                f"{self.place} holds nodes that meshkb did not make ({', '.join(labels)}); use an empty database"
            )
        for text in cypher.statements("schema").values():
            self.write((text, {}))
        self.write(step("marker.create", format=FORMAT))

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Loads, builds, removals and backups take turns, across threads, processes and machines.

        Once the block is left, by Ctrl-C too, no thread that it started can write any more.
        """
        if self._turn.get():
            yield
            return
        with self.session() as session:
            turn = Turn(_wait_for_lock(session))
            token = self._turn.set(turn)
            try:
                yield
                turn.confirm()
            except OSError:
                self.require_room()  # NumPy's errors do not say that a full disk is the cause
                raise
            finally:
                self._turn.reset(token)
                turn.end()


def _wait_for_lock(session: neo4j.Session) -> neo4j.Transaction:
    transaction = session.begin_transaction(timeout=0)  # 0 lifts the server's own time limit
    message = "Waiting for another meshkb that writes to this knowledge base"
    notice = threading.Timer(_QUIET_WAIT_SECONDS, log.warning, [message])
    notice.start()
    try:
        transaction.run(*step("lock.take")).consume()
    finally:
        notice.cancel()
    return transaction
