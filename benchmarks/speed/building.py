"""Loading and building: beside the last release, on Dask, and for one day's changes."""

import gzip
import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchmarks.measure import Scratch, print_table
from benchmarks.speed.bench import RELEASE, TEST, Bench, fill, filled, megabytes_in, print_stages, stop
from kb import KnowledgeBase
from kb.facts import articles
from loaders.records import digest

NEW_ARTICLES = 100
DELETIONS = 20
DASK_WORKERS = 2

_DIGESTS = """MATCH (n:Article|Term|Rule)
WITH n.id AS id,
     [n._mentions, n._claims, n._annotated_with, n._related_to, n._statement, n._similar_to, n._digest] AS own
RETURN id, own ORDER BY id"""


def beside_release(bench: Bench) -> None:
    costs = []
    sizes = []
    for meshkb in (bench.release, bench.today):
        costs.append(fill(meshkb))
        stop(meshkb)
        sizes.append(megabytes_in(meshkb.folder))
    print_stages("Today", *costs[1])
    measures = {
        "Loading MeSH, s": [cost.load_mesh.seconds for cost in costs],
        "Building MeSH, s": [cost.build_mesh.seconds for cost in costs],
        "Loading and building the articles, s": [c.load_articles.seconds + c.build_articles.seconds for c in costs],
        "All of that, s": [sum(step.seconds for step in cost) for cost in costs],
        "Peak MB": [max(step.megabytes for step in cost) for cost in costs],
        "MB on disk": sizes,
    }
    rows = ([name, before, today, before / today] for name, (before, today) in measures.items())
    print_table("MeSH and medline-modern/train", ["Measure", RELEASE, "Today", "Ratio"], rows)


def _update_file(file: Path, deleted: list[str]) -> Path:
    with gzip.open(TEST, "rt", encoding="utf-8") as stream:
        records = stream.read().split("</PubmedArticle>")[:NEW_ARTICLES]
    deletions = "".join(f"<PMID>{pmid}</PMID>" for pmid in deleted)
    end = f"</PubmedArticle><DeleteCitation>{deletions}</DeleteCitation></PubmedArticleSet>"
    file.write_text("</PubmedArticle>".join(records) + end, encoding="utf-8")
    return file


def daily(bench: Bench) -> None:
    """The full build is one after the same changes, which writes only the edges that differ. Run this figure last."""
    meshkb = filled(bench.today)
    with KnowledgeBase(meshkb.folder, managed=True) as kb:
        deleted = random.Random(0).sample(articles.ids_in(kb.store), DELETIONS)
    costs = meshkb("load", _update_file(bench.folder / "update.xml", deleted)), meshkb("build")
    print_stages(f"{NEW_ARTICLES} new articles and {DELETIONS} deletions", *costs)
    partial = sum(cost.seconds for cost in costs)
    full = meshkb("build", "--full").seconds
    print_table("Seconds", ["Loading and building them", "A full build", "Share"], [[partial, full, partial / full]])


@contextmanager
def _cluster() -> Iterator[str]:
    """A scheduler and its workers on loopback, each a process of its own. Gives the address."""
    from distributed import Client

    with Client(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", set_as_default=False) as client:
        address = client.scheduler.address
        worker = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--host", "127.0.0.1"]
        worker += ["--nthreads", "1", "--no-nanny", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        workers = [subprocess.Popen(worker, stderr=subprocess.DEVNULL) for _ in range(DASK_WORKERS)]
        try:
            client.wait_for_workers(DASK_WORKERS, timeout=120)
            yield address
        finally:
            for process in workers:
                process.kill()


def _digest_of_results(meshkb: Scratch) -> str:
    with KnowledgeBase(meshkb.folder, managed=True) as kb:
        return digest([tuple(record) for record in kb.store.run(_DIGESTS, {})])


def on_dask(bench: Bench) -> None:
    """Both builds compute everything and find nothing to write, so Neo4j hides none of the difference."""
    meshkb = filled(bench.today)
    local = meshkb("build", "--full")
    expected = _digest_of_results(meshkb)
    with _cluster() as address:
        remote = meshkb("build", "--full", "--scheduler", address)
    print_stages("On the local pool", local)
    print_stages("On Dask", remote)
    row = [local.seconds, remote.seconds, remote.seconds / local.seconds, _digest_of_results(meshkb) == expected]
    print_table("A full build, s", ["Local pool", f"{DASK_WORKERS} Dask workers", "Ratio", "Equal results"], [row])
