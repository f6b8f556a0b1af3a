"""How quick published queries are, and how good drafted strategies are, on a knowledge base that is loaded already.

    python -m benchmarks.search KB_FOLDER QUERIES_JSONL TOPICS_TSV

A line of the queries has a `query`. A line of the topics is a PMID, a tab and its topic.
"""

import argparse
import json
import os
import random
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from kb import KnowledgeBase, QueryError

SEEDS = 10
MOST_JOINED = 5  # of the seeds' commonest headings
# Every search would have these among its commonest headings, and no searcher would join them.
CHECK_TAGS = """Humans; Animals; Male; Female; Pregnancy; Mice; Rats; Infant, Newborn; Infant; Child, Preschool; Child;
Adolescent; Young Adult; Adult; Middle Aged; Aged; Aged, 80 and over""".replace("\n", " ").split("; ")


class Quality(NamedTuple):
    precision: float
    recall: float

    @property
    def f1(self) -> float:
        return 2 * self.precision * self.recall / (self.precision + self.recall) if self.recall else 0.0


def time_queries(kb: KnowledgeBase, queries: Sequence[str]) -> None:
    """Each time is from the text to the row of every hit. The first round meets a server that has not seen them."""
    for name in ("first round", "second round"):
        seconds = []
        hits = []
        for number, query in enumerate(queries, 1):
            start = time.perf_counter()
            try:
                hits.append(len(list(kb.search(query))))
                seconds.append(time.perf_counter() - start)
            except QueryError as error:
                print(f"Query {number} is refused. {error}")
        print(
            f"{name}: {len(seconds)} of {len(queries)} queries ran; median {statistics.median(seconds):.2f} s, "
            f"slowest {max(seconds):.2f} s; median {statistics.median(hits):,.0f} hits; load {os.getloadavg()[0]:.1f}"
        )


def quality(kb: KnowledgeBase, query: str, seeds: set[str], topic: set[str], judged: set[str]) -> Quality:
    """Among the articles that have a topic, without the seeds."""
    found = (set(kb.search(query).ids) & judged) - seeds if query else set()
    right = len(found & topic)
    return Quality(right / len(found) if found else 0.0, right / len(topic - seeds))


def joined_headings(kb: KnowledgeBase, seeds: Sequence[str]) -> list[str]:
    """The plain ways to join the seeds' commonest headings: the first one to five, by AND or by OR."""
    rows = [row for row in kb.grid(seeds)["headings"] if row["kind"] == "heading" and row["inMesh"]]
    terms = [f'"{row["name"]}"[mh]' for row in rows if row["name"] not in CHECK_TAGS][:MOST_JOINED]
    joined = [operator.join(terms[:size]) for size in range(1, len(terms) + 1) for operator in (" AND ", " OR ")]
    return list(dict.fromkeys(joined))


def recall_at(precision: float, searches: Sequence[Quality]) -> float:
    """The best recall that the searches give at this precision, on the straight line between two of them if need be."""
    best = max((search.recall for search in searches if search.precision >= precision), default=0.0)
    for narrow in searches:
        for broad in searches:
            if broad.precision < precision < narrow.precision:
                part = (narrow.precision - precision) / (narrow.precision - broad.precision)
                best = max(best, narrow.recall + part * (broad.recall - narrow.recall))
    return best


def compare_strategies(kb: KnowledgeBase, topics: dict[str, set[str]], names: Sequence[str], draws: int) -> None:
    judged = set().union(*topics.values())
    print("topic\tarticles\tprecision\trecall\tjoined: recall at that precision\tF1\tjoined: best F1\tdraws won")
    means = []
    for name in names:
        rows = []
        for draw in range(draws):
            seeds = random.Random(draw).sample(sorted(topics[name]), SEEDS)
            drafted = quality(kb, kb.strategy(seeds)["query"], set(seeds), topics[name], judged)
            plain = [quality(kb, query, set(seeds), topics[name], judged) for query in joined_headings(kb, seeds)]
            plain_recall = recall_at(drafted.precision, plain)
            best_f1 = max(search.f1 for search in plain)
            rows.append((*drafted, plain_recall, drafted.f1, best_f1, drafted.recall > plain_recall))
        means.append([statistics.mean(column) for column in zip(*rows)])
        print(name, len(topics[name]), *(f"{value:.2f}" for value in means[-1]), sep="\t", flush=True)
    print("mean", "", *(f"{statistics.mean(column):.2f}" for column in zip(*means)), sep="\t")
    better = sum(recall > plain_recall for _, recall, plain_recall, *_ in means)
    print(f"The drafts have the higher mean recall for {better} of {len(means)} topics")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("queries", type=Path)
    parser.add_argument("topics", type=Path)
    parser.add_argument("--only", choices=["queries", "strategies"])
    parser.add_argument("--largest", type=int, default=10, help="how many topics, from the largest down")
    parser.add_argument("--skip", action="append", default=[], metavar="TOPIC", help="one that is no single topic")
    parser.add_argument("--draws", type=int, default=3, help="sets of seeds for each topic")
    options = parser.parse_args()

    topics: dict[str, set[str]] = defaultdict(set)
    for line in options.topics.read_text("utf-8").splitlines():
        pmid, topic = line.split("\t")
        topics[topic].add(pmid)
    sizes = Counter({name: len(pmids) for name, pmids in topics.items() if name not in options.skip})
    with KnowledgeBase(options.folder) as kb:
        print(f"{kb.status()['articles']:,} articles")
        if options.only != "strategies":
            time_queries(kb, [json.loads(line)["query"] for line in options.queries.read_text("utf-8").splitlines()])
        if options.only != "queries":
            compare_strategies(kb, topics, [name for name, _ in sizes.most_common(options.largest)], options.draws)


if __name__ == "__main__":
    main()
