"""Progress of long work: a bar on a terminal, a log line when a stage ends, and the same as data."""

import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypedDict

log = logging.getLogger("meshkb")


class StageReport(TypedDict):
    """How far one stage has come. `unit` is empty if it counts nothing, and `total` is None if that is not known."""

    title: str
    unit: str
    done: int
    total: int | None
    seconds: float
    finished: bool


@dataclass
class Stage:
    """One named step of a load, a build or a fetch."""

    title: str
    unit: str = ""
    total: int | None = None
    done: int = 0
    started: float = field(default_factory=time.perf_counter)
    ended: float | None = None

    @property
    def seconds(self) -> float:
        return (self.ended or time.perf_counter()) - self.started

    def report(self) -> StageReport:
        return StageReport(
            title=self.title,
            unit=self.unit,
            done=self.done,
            total=self.total,
            seconds=round(self.seconds, 1),
            finished=self.ended is not None,
        )


@dataclass
class Progress:
    """The stages of one piece of work. Any thread may ask for `stages` while that work goes on."""

    begun: list[Stage] = field(default_factory=list)

    def stages(self) -> list[StageReport]:
        """In the order in which they began. A build runs two at a time."""
        return [each.report() for each in list(self.begun)]


_watcher: ContextVar[Progress | None] = ContextVar("watcher", default=None)
_inside_a_stage = ContextVar("inside_a_stage", default=False)


@contextmanager
def watching_progress(progress: Progress) -> Iterator[None]:
    """Record in `progress` the stages of the work that this thread does within the block."""
    token = _watcher.set(progress)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def stage(title: str, unit: str = "", total: int | None = None) -> Iterator[Stage]:
    """Add to `done` as the work goes on. Nothing is printed unless the "meshkb" logger takes INFO.

    A stage within another counts as part of that one, and is not shown.
    """
    current = Stage(title, unit, total)
    if _inside_a_stage.get():
        yield current
        return
    if watcher := _watcher.get():
        watcher.begun.append(current)
    token = _inside_a_stage.set(True)
    try:
        with _bar(current):
            yield current
    finally:
        current.ended = time.perf_counter()
        _inside_a_stage.reset(token)
    amount = f"{current.done:,} {unit} in " if unit else ""
    log.info("%s: %s%.1f s", title, amount, current.seconds)


def time_in_words(seconds: float) -> str:
    """For an estimate, in the largest unit of which it has two or more."""
    for unit, length in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return "a minute"


def _count(current: Stage) -> str:
    if not current.unit:
        return ""
    if current.total:
        return f"{current.done:,} of {current.total:,} {current.unit}"
    return f"{current.done:,} {current.unit}"


@contextmanager
def _bar(current: Stage) -> Iterator[None]:
    """A stage in the background has none, since it would hide those of the stages beside it."""
    is_in_front = threading.current_thread() is threading.main_thread()
    if not (is_in_front and log.isEnabledFor(logging.INFO) and sys.stderr.isatty()):
        yield
        return
    from rich.columns import Columns
    from rich.console import Console
    from rich.live import Live
    from rich.progress_bar import ProgressBar
    from rich.text import Text

    def render() -> Columns:
        bar = ProgressBar(current.total, current.done, width=30)
        return Columns([Text(current.title), bar, Text(_count(current))])

    with Live(get_renderable=render, console=Console(stderr=True), transient=True, redirect_stdout=False):
        yield
