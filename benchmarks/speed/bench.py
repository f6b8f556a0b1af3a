"""Two knowledge bases of medline-modern/train: one by today's code, and one by that of the last release."""

import io
import re
import shutil
import subprocess
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple, Self

from benchmarks.measure import DATA, SUPPLEMENTS, Cost, Scratch, print_table

RELEASE = "11a4858"
FULL_MESH = DATA / "mesh/desc2024-full.xml.gz"
MODERN = DATA / "medline-modern"
TRAIN = MODERN / "train.xml.gz"
TEST = MODERN / "test.xml.gz"

_REPOSITORY = Path(__file__).parents[2]


class Filled(NamedTuple):
    """What it cost to fill a knowledge base."""

    load_mesh: Cost
    build_mesh: Cost
    load_articles: Cost
    build_articles: Cost


def fill(meshkb: Scratch) -> Filled:
    """From an empty folder, with a Neo4j that has just started."""
    stop(meshkb)
    shutil.rmtree(meshkb.folder)
    meshkb.folder.mkdir()
    meshkb("start")
    return Filled(meshkb("load", FULL_MESH, SUPPLEMENTS), meshkb("build"), meshkb("load", TRAIN), meshkb("build"))


def stop(meshkb: Scratch) -> None:
    meshkb.folder.mkdir(parents=True, exist_ok=True)
    meshkb("stop")


def filled(meshkb: Scratch) -> Scratch:
    """As an earlier figure or run has left it, if one has."""
    if (meshkb.folder / "cache").is_dir():
        meshkb("build")
    else:
        fill(meshkb)
    return meshkb


class Bench:
    """The release runs in the same environment as today's code, and so with the same libraries."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.today = Scratch(self.folder / "today")
        self.release = Scratch(self.folder / "release", code=self.folder / "release-code")

    def __enter__(self) -> Self:
        archive = subprocess.check_output(["git", "archive", RELEASE], cwd=_REPOSITORY)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(self.folder / "release-code", filter="data")
        return self

    def __exit__(self, *_: object) -> None:
        stop(self.today)
        stop(self.release)


def megabytes_in(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def print_stages(title: str, *costs: Cost) -> None:
    """From the commands' lines of progress. Stages overlap, so they add up to more than the whole."""

    def rows() -> Iterator[list[Any]]:
        for line, megabytes in (stage for cost in costs for stage in cost.stages):
            if found := re.fullmatch(r"(.*): (?:([\d,]+ \w+) in )?([\d.]+) s", line):
                yield [found[1], found[2] or "", float(found[3]), round(megabytes) or ""]
        yield ["Whole processes", "", sum(cost.seconds for cost in costs), round(max(c.megabytes for c in costs))]

    print_table(title, ["Stage", "Amount", "Seconds", "Peak MB"], rows())
