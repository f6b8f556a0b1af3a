"""What the benchmarks share: the data folder, scratch knowledge bases, timed commands and tables."""

import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

SHARED = Path(__file__).resolve().parents[2] / "shared"
DATA = SHARED / "data"
MESH = DATA / "mesh/desc2024.xml.gz"
SUPPLEMENTS = DATA / "mesh/supp2024.xml.gz"
OLD, NEW = DATA / "medline-1970s", DATA / "medline-2000s"


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the command and its workers together, without Neo4j
    stages: tuple[tuple[str, float], ...] = ()  # each line of progress, and the peak since the line before it


def run(
    command: Sequence[object], out: Path | None = None, env: Mapping[str, str] | None = None, cwd: Path | None = None
) -> Cost:
    """Run a command to its end, and measure it."""
    inherited = {key: value for key, value in os.environ.items() if key != "MESHKB_URI"}
    peaks, lines, start = [0.0], [], time.perf_counter()
    with open(out or os.devnull, "wb") as output:
        environment = inherited | dict(env or {})
        process = psutil.Popen(
            list(map(str, command)), stdout=output, stderr=subprocess.PIPE, env=environment, cwd=cwd, text=True
        )

        def follow() -> None:
            for line in process.stderr:
                lines.append(line.strip())
                peaks.append(0.0)

        reader = threading.Thread(target=follow, daemon=True)
        reader.start()
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [p for p in [process, *process.children(recursive=True)] if p.name() != "java"]
                peaks[-1] = max(peaks[-1], sum(p.memory_info().rss for p in family) / 1e6)
                process.wait(0.25)
        seconds = time.perf_counter() - start
        reader.join(1)
    if process.returncode:
        sys.exit(f"{command} failed:\n" + "\n".join(lines[-30:]))
    return Cost(seconds, max(peaks), tuple(zip(lines, peaks)))


class Scratch:
    """A knowledge base of the benchmark's own, driven through the command line. `code` is another meshkb's."""

    def __init__(self, folder: Path, code: Path | None = None) -> None:
        self.folder = folder
        self.code = code
        self.command = [sys.executable, "-m", "kb", "--kb", str(folder)]
        self.out = folder / "out.jsonl"

    def __call__(self, *arguments: object) -> Cost:
        """Run a command. What it prints is left in `out`."""
        return run([*self.command, *arguments], self.out, cwd=self.code)

    @contextmanager
    def serving(self) -> Iterator[str]:
        """Gives the address of its server."""
        command = [*self.command, "--quiet", "serve", "--port", "0"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=self.code, text=True) as server:
            assert server.stdout
            try:
                yield re.findall(r"http://\S+", server.stdout.readline())[0]
            finally:
                server.terminate()

    def rows(self, *arguments: object) -> list[dict[str, Any]]:
        self(*arguments, "--format", "jsonl")
        return [json.loads(line) for line in self.out.read_text().splitlines()]

    def score(self, task: str, gold: Path, *arguments: object) -> dict[str, float]:
        self(*arguments, "--format", "jsonl")
        return score(task, gold, self.out)


@contextmanager
def scratch() -> Iterator[Scratch]:
    with tempfile.TemporaryDirectory(prefix="meshkb-") as folder:
        meshkb = Scratch(Path(folder))
        meshkb("start")
        try:
            yield meshkb
        finally:
            meshkb("stop")


def score(task: str, gold: Path, answers: Path) -> dict[str, float]:
    """The figures of the independent scorer that comes with the data."""
    command = [sys.executable, str(SHARED / "tools/score.py"), task, str(gold), str(answers)]
    return json.loads(subprocess.check_output(command))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """A Markdown table, ready for the docs."""

    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2 if value >= 1 else 3}f}"
        return f"{value:,}" if isinstance(value, int) else str(value)

    print(f"\n{title}\n\n| {' | '.join(header)} |\n|{'---|' * len(header)}")
    for row in rows:
        print(f"| {' | '.join(map(cell, row))} |", flush=True)


def hardware() -> str:
    memory = psutil.virtual_memory().total / 2**30
    return f"{os.cpu_count()} {platform.machine()} cores, {memory:.0f} GB, Python {platform.python_version()}"
