"""The curators' queries and the HTTP API, with all of medline-1970s built.

python -m benchmarks.queries [FOLDER]    (a knowledge base that holds those already)
"""

import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

import httpx

import cypher
from benchmarks.measure import MESH, OLD, Scratch, hardware, print_table, scratch
from kb import KnowledgeBase
from loaders.detect import read, read_articles

CLIENTS, SECONDS = 8, 60


def milliseconds(work: Callable[[], object], times: int) -> float:
    def once() -> float:
        start = time.perf_counter()
        work()
        return 1000 * (time.perf_counter() - start)

    once()
    return median(once() for _ in range(times))


def query_rows(kb: KnowledgeBase, article: str) -> Iterator[list[Any]]:
    for name, query in cypher.queries().items():
        given = {"ID": article, "NAME": "Asthma"}  # for the placeholders among the examples
        usual = {key: given.get(example, example) for key, example in query.examples.items()}
        hub = usual | {
            key: value
            for key, value in {"heading": "Humans", "term": "Humans", "other": "Patients"}.items()
            if key in query.examples
        }
        times = 30 if usual else 3
        with_humans = milliseconds(partial(kb.query, name, hub), times) if hub != usual else ""
        yield [name, milliseconds(partial(kb.query, name, usual), times), with_humans]


def serving(meshkb: Scratch, kb: KnowledgeBase) -> None:
    articles = list(islice(read_articles(read(OLD / "test.xml.gz"), OLD), 2_000))
    with meshkb.serving() as address:
        http = httpx.Client(base_url=address, timeout=60)

        def suggest(number: int) -> httpx.Response:
            return http.post(
                "api/suggest", json={"title": articles[number].title, "abstract": articles[number].abstract}
            )

        def client(first: int) -> list[tuple[str, bool, bool]]:
            done, end = [], time.monotonic() + SECONDS
            for number in range(first, len(articles), CLIENTS):
                decision = {"article": articles[number].id, "heading": "Eyebrows", "decision": "rejected"}
                done.append(
                    (
                        articles[number].id,
                        suggest(number).is_success,
                        http.put("api/decision", json=decision).is_success,
                    )
                )
                if time.monotonic() > end:
                    break
            return done

        with ThreadPoolExecutor(CLIENTS) as threads:
            done = [row for rows in threads.map(client, range(CLIENTS)) for row in rows]
    stored = {row["id"] for row in kb.export("decisions") if row["name"] == "Eyebrows"}
    errors, lost = sum(not ok for _, *oks in done for ok in oks), sum(key not in stored for key, *_ in done)
    header = [
        f"Requests from {CLIENTS} clients in {SECONDS} s",
        "Errors",
        "Decisions lost",
    ]
    print_table("HTTP", header, [[2 * len(done), errors, lost]])
    for key in stored:
        kb.undo(key, "Eyebrows")


def report(meshkb: Scratch) -> None:
    with KnowledgeBase(meshkb.folder, managed=True) as kb:
        print(hardware(), f"{kb.status()['articles']:,} articles")
        article = next(read_articles(read(OLD / "test.xml.gz"), OLD)).id
        print_table("Queries, warm", ["Query", "ms", "ms for Humans"], query_rows(kb, article))
        serving(meshkb, kb)


def main() -> None:
    if sys.argv[1:]:
        report(Scratch(Path(sys.argv[1])))
        return
    with scratch() as meshkb:
        meshkb("load", MESH, OLD / "train.xml.gz", OLD / "test.xml.gz")
        meshkb("build")
        report(meshkb)


if __name__ == "__main__":
    main()
