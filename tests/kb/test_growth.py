"""What a large knowledge base relies on: a budget of memory, removals without a full build, and forecasts."""

import logging
import threading
from dataclasses import replace

import pytest
from support import ABSTRACTS, MESH, cypher, graph, one, pubmed, wipe, written

from analytics.departures import Departures
from kb import Article, MeshkbError
from kb.build import forecast, plan
from kb.errors import DatabaseError
from kb.graph import edges
from kb.runtime import disk, memory
from loaders.detect import read

ARTICLES = list(read(ABSTRACTS))
STATEMENTS = """MATCH (a)-[s:STATEMENT]->(b)
RETURN a.id AS s, s.predicate AS p, b.id AS o, s.support AS n, s.sources AS of"""


def statements(kb):
    return {(row["s"], row["p"], row["o"]): (row["n"], row["of"]) for row in cypher(kb, STATEMENTS)}


def naming(kb, article_id):
    """The nodes and edges that name an article."""
    return [row for row in graph(kb) if article_id in row]


def test_results_do_not_depend_on_the_budget(demo_to_change, monkeypatch):
    kb = demo_to_change
    expected = graph(kb), list(kb.export("annotations", method="distributional")), kb.discover("Asthma")
    monkeypatch.setattr(memory, "shard_cells", lambda: 300)
    wipe(kb)
    kb.load(MESH, ABSTRACTS, corpus="demo")
    kb.build()
    assert (graph(kb), list(kb.export("annotations", method="distributional")), kb.discover("Asthma")) == expected


def test_the_budget_bounds_shards_and_workers(monkeypatch):
    monkeypatch.setenv("MESHKB_MEMORY_MB", "2000")
    small = memory.shard_cells()
    assert memory.worker_count() == 1
    monkeypatch.setenv("MESHKB_MEMORY_MB", "4000")
    assert memory.shard_cells() > small
    monkeypatch.setenv("MESHKB_MEMORY_MB", "2 GB")
    with pytest.raises(MeshkbError, match="MESHKB_MEMORY_MB must be a whole number"):
        memory.shard_cells()


def test_a_removal_is_taken_in_by_a_partial_build(demo_to_change, monkeypatch):
    kb = demo_to_change
    gone = kb.show("demo-02")["id"]
    assert any("neighbours" in row for row in naming(kb, gone))
    not_all_listed = {key for key, (support, sources) in statements(kb).items() if support > len(sources)}
    kb.remove("demo-02")
    assert kb.status()["nextBuild"] == "partial"
    with monkeypatch.context() as patch:  # what a failed build has amended is not amended twice
        patch.setattr(plan, "write_related", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            kb.build()
    assert kb.build() == "partial"
    assert kb.build() == "none"

    assert naming(kb, gone) == []
    assert not any(gone in heading.neighbours for answer in kb.annotate(ARTICLES) for heading in answer.headings)
    assert one(kb, "MATCH (a:Article) RETURN min(COUNT { (a)-[:RELATED_TO]->() })") == 10
    amended = statements(kb)
    kb.build(full=True)
    assert amended.keys() == statements(kb).keys()
    assert {key for key, counted in statements(kb).items() if counted != amended[key]} <= not_all_listed
    assert not any(gone in file.read_text() for file in (kb.folder / "cache" / kb.store.marker()["id"]).rglob("*.json"))


def test_an_article_is_followed_through_new_ids_until_pubmed_deletes_it(kb, tmp_path):
    kb.load(MESH)
    kb.add([*ARTICLES, *(Article(f"Note {number} on dogs", pmid=str(number)) for number in range(100, 130))])
    kb.build()
    first_id = kb.show("demo-02")["id"]
    listed = {key for key, (_, sources) in statements(kb).items() if first_id in sources}
    for old_id, new_id, identifiers in (
        (first_id, "10.1000/x", {"doi": "10.1000/x"}),
        ("10.1000/x", "7", {"doi": "10.1000/x", "pmid": "7"}),
    ):
        kb.add([replace(ARTICLES[1], **identifiers)])
        assert kb.build() == "partial"
        assert {key for key, (_, sources) in statements(kb).items() if new_id in sources} == listed
        assert one(kb, "RETURN COUNT { ()-[s:ANNOTATED_WITH]->() WHERE $id IN s.neighbours }", id=old_id) == 0
        assert any(new_id in heading.neighbours for answer in kb.annotate(ARTICLES) for heading in answer.headings)

    cypher(kb, "MATCH (:Article {id: '7'})-[:HAS_SOURCE]->(s) SET s.format = 'pubmed-xml'")
    assert kb.load(written(tmp_path, "update.xml", pubmed(deleted=["7"])))["deleted"] == 1
    assert kb.build() == "partial"
    assert not any("7" in sources for _, sources in statements(kb).values())


def test_articles_that_turn_out_to_be_duplicates_count_once_after_a_partial_build(demo_to_change):
    kb = demo_to_change
    [group] = kb.confirm_duplicates("demo-01", "demo-02")
    assert kb.build() == "partial"
    duplicate = group["ids"][1]
    assert not any(duplicate in sources for _, sources in statements(kb).values())
    assert one(kb, "RETURN COUNT { (:Duplicate)<-[:RELATED_TO]-() }") == 0


def test_a_duplicate_makes_the_statements_of_a_primary_record_that_was_removed(demo_to_change):
    kb = demo_to_change
    [group] = kb.confirm_duplicates("demo-01", "demo-02")
    kb.build(full=True)
    primary, duplicate = group["ids"]
    kb.remove(primary)
    kb.build()
    assert any(duplicate in sources for _, sources in statements(kb).values())


def test_an_id_that_a_failed_build_wrote_does_not_outlive_its_article(demo_to_change, monkeypatch):
    kb = demo_to_change
    kb.add([replace(ARTICLES[1], doi="10.1000/x")])
    with monkeypatch.context() as patch:
        patch.setattr(plan, "write_related", lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            kb.build()
    assert any("10.1000/x" in sources for _, sources in statements(kb).values())
    kb.remove("10.1000/x")
    kb.build()
    assert naming(kb, "10.1000/x") == []


def test_articles_that_were_merged_are_one_neighbour():
    merged = Departures({"a": "b", "c": "x", "d": "x", "e": ""})
    assert merged.present_ids(["a", "b", "c", "d", "e", "f"]) == ["", "b", "x", "", "", "f"]


def test_a_build_stops_when_its_mentions_cannot_be_written(demo_to_change, monkeypatch):
    put_all = edges.Writer.put_all
    has_failed = threading.Event()

    def failing(writer, owned):
        if threading.current_thread() is threading.main_thread():
            return put_all(writer, owned)
        has_failed.set()
        raise DatabaseError("out of memory")

    learn = plan.learning.learn
    annotated = []
    monkeypatch.setattr(edges.Writer, "put_all", failing)
    monkeypatch.setattr(plan.learning, "learn", lambda *arguments: has_failed.wait(60) and learn(*arguments))
    monkeypatch.setattr(plan.annotations, "annotate", lambda *arguments: annotated.append(arguments))
    with pytest.raises(DatabaseError, match="out of memory"):
        demo_to_change.build(full=True)
    assert not annotated


def test_what_a_failed_build_left_is_deleted_before_the_next_one_asks_for_room(demo_to_change, monkeypatch):
    kb = demo_to_change
    root = kb.folder / "cache" / kb.store.marker()["id"]
    (root / "full-left").mkdir()
    seen = []
    monkeypatch.setattr(forecast, "announce", lambda *_: seen.extend(folder.name for folder in root.iterdir()))
    kb.build(full=True)
    assert seen
    assert "full-left" not in seen


def test_a_long_build_says_what_it_needs_and_is_refused_on_a_small_disk(demo_to_change, monkeypatch, caplog):
    kb = demo_to_change
    monkeypatch.setattr(forecast, "_WORTH_SAYING", 10)
    monkeypatch.setattr(disk, "free_bytes", lambda _: disk.RESERVE + 1)
    with caplog.at_level(logging.INFO, "meshkb"), pytest.raises(MeshkbError, match="building 36 articles needs"):
        kb.build(full=True)
    assert "Building 36 articles takes about a minute" in caplog.text
    assert kb.status()["nextBuild"] == "nothing to do"


def test_a_long_load_says_what_it_needs_and_is_refused_on_a_small_disk(kb, monkeypatch, caplog, tmp_path):
    file = written(tmp_path, "large.jsonl", "")
    with file.open("wb") as stream:
        stream.truncate(10**9)
    monkeypatch.setattr(disk, "free_bytes", lambda _: 10**9)
    with caplog.at_level(logging.INFO, "meshkb"), pytest.raises(MeshkbError, match="loading these files needs"):
        kb.load(file)
    assert "Loading takes roughly 5 minutes and 3,000 MB of disk" in caplog.text


def test_a_load_that_may_go_on_after_an_interruption_is_not_refused(demo_to_change, monkeypatch, caplog):
    monkeypatch.setattr("kb.facts.forecast._bytes_in_graph", lambda _: 10**15)
    with caplog.at_level(logging.INFO, "meshkb"):
        demo_to_change.load(ABSTRACTS, corpus="demo")
    assert "Loading takes roughly" in caplog.text
    assert "36 records" in caplog.text
