"""Backups, restores that fail or are killed, and what format 1 stored."""

import gzip
import json
import os
import subprocess
import sys
from collections import defaultdict
from datetime import datetime
from pathlib import Path

import pytest
from support import cypher, graph, one, wipe, written

from kb import Article, Deletion, Heading, LocalTerm, MeshkbError, Qualifier, Statement, Supplement
from kb.facts import verdicts
from kb.graph.store import Store

ASTHMA = "D001249"
FORMAT_1 = Path(__file__).parent / "format_1"


def small(kb, title="Kites"):
    kb.add([Heading(ASTHMA, "Asthma"), Article(title, pmid="1")])
    cypher(kb, "MATCH (a:Article), (h:Heading) CREATE (a)-[:ACCEPTED {at: datetime('2020-01-02T03:04:05Z')}]->(h)")


def rewritten(file, change):
    """The backup with `change` applied to each line."""
    lines = [json.loads(line) for line in gzip.decompress(file.read_bytes()).splitlines()]
    for line in lines:
        change(line)
    return written(file.parent, "changed.gz", gzip.compress("\n".join(map(json.dumps, lines)).encode()))


def test_a_backup_holds_every_kind_of_fact(kb, tmp_path):
    small(kb)
    kb.add([Qualifier("Q000188", "drug therapy", "DT"), Supplement("C000001", "wheezine", mapped_to=[ASTHMA])])
    kb.add([LocalTerm("Kite Lung", parents=["Asthma"]), LocalTerm("Asthma", ["puffs"])])
    kb.add([Statement("wheezine", "eases", "itch", "d", negated=True, sentence="It does not.")], "claims", weight=2)
    kb.load(written(tmp_path, "a.csv", "id,pmid,title\nr1,1,Kites\nr2,1,Gout\n"))
    kb.part("1", [3])
    verdicts.record(kb.store, "rule", ["r"], "rejected", "someone")
    cypher(
        kb,
        """MATCH (a:Article {id: '1'}), (h:Local)
           CREATE (a)-[:HAD_REVIEW]->(:Review {openedAt: datetime()})-[:PINNED {major: true, at: date()}]->(h)""",
    )
    model = written(kb.folder, "trained/model/weights.npy", bytes(range(256)))
    before = graph(kb)
    kb.backup(tmp_path / "all.gz")

    model.write_bytes(b"another model")
    kb.add([Article("Made after the backup"), Qualifier("Q000097", "blood")])
    verdicts.record(kb.store, "rule", ["later"], "rejected", "someone")
    kb.restore(tmp_path / "all.gz", force=True)
    restored_model = model.read_bytes()
    model.unlink()
    assert graph(kb) == before
    assert restored_model == bytes(range(256))


def test_times_and_other_values_come_back_as_they_were(kb, tmp_path):
    small(kb)
    cypher(
        kb,
        """MATCH ()-[d:ACCEPTED]->()
           SET d.paris = datetime('2020-06-01T12:00[Europe/Paris]'), d.offset = datetime('2020-06-01T12:00-05:00'),
               d.took = duration('P1DT2H'), d.days = [date('2020-01-01')], d.place = point({x: 1, y: 2})""",
    )
    values = "MATCH ()-[d:ACCEPTED]->() RETURN toStringList([d.at, d.paris, d.offset, d.took, d.days[0], d.place])"
    before = one(kb, values)
    kb.backup(tmp_path / "b.gz")
    kb.restore(tmp_path / "b.gz", force=True)
    assert one(kb, values) == before
    assert before[0] == "2020-01-02T03:04:05Z"


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_only_its_owner_can_read_a_backup(kb, tmp_path):
    small(kb)
    kb.backup(tmp_path / "b.gz")
    assert (tmp_path / "b.gz").stat().st_mode & 0o077 == 0


def test_a_failed_backup_leaves_only_the_earlier_one(kb, tmp_path, monkeypatch):
    small(kb)
    earlier = written(tmp_path, "b.gz", "the earlier backup")

    def run(self, text, parameters):
        raise MeshkbError("Neo4j does not answer")

    monkeypatch.setattr(Store, "run", lambda *call, real=Store.run: (run if "ACCEPTED" in call[1] else real)(*call))
    with pytest.raises(MeshkbError, match="does not answer"):
        kb.backup(earlier, force=True)
    assert list(tmp_path.iterdir()) == [earlier]
    assert earlier.read_text() == "the earlier backup"


def give_a_map(line):
    if line.get("kind") == "decisions":
        line["properties"]["note"] = {"a map": "is no property"}


def name_an_absent_article(line):
    if line.get("kind") == "decisions":
        line["article"] = "404"


@pytest.mark.parametrize("damage", [give_a_map, name_an_absent_article])
def test_a_failed_restore_costs_nothing(kb, cli, tmp_path, damage):
    small(kb, "In the backup")
    kb.backup(tmp_path / "b.gz")
    wipe(kb)
    small(kb, "To be kept")
    facts = "MATCH (a:Article)-[d:ACCEPTED]->(h) RETURN [a.title, toString(d.at), h.name]"
    before = one(kb, facts)
    assert cli("restore", rewritten(tmp_path / "b.gz", damage), "--yes").failed
    assert one(kb, facts) == before


def test_a_backup_cannot_write_outside_the_folder_of_models(kb, tmp_path):
    lines = [
        {"meshkb": "backup", "format": 2},
        {"kind": "models", "properties": {"file": "../escaped", "content": {"$bytes": ""}}},
        {"kind": "end", "facts": 1},
    ]
    file = written(tmp_path, "b.gz", gzip.compress("\n".join(map(json.dumps, lines)).encode()))
    with pytest.raises(MeshkbError, match="line 2: not a meshkb backup"):
        kb.restore(file)


KILLED_RESTORE = """
import os, sys
from kb import KnowledgeBase
from kb.graph.store import Store

real_write = Store.write

def write(self, *steps):
    if any("ACCEPTED" in text and "CREATE" in text for text, _ in steps):
        os._exit(9)
    real_write(self, *steps)

Store.write = write
KnowledgeBase(sys.argv[1]).restore(sys.argv[2], force=True)
"""


def test_a_killed_restore_refuses_all_use_and_can_be_finished_or_taken_back(kb, cli, tmp_path):
    small(kb, "In the backup")
    kb.backup(tmp_path / "b.gz")
    wipe(kb)
    small(kb, "Replaced")
    driver = kb.store.driver
    assert subprocess.run([sys.executable, "-c", KILLED_RESTORE, kb.folder, tmp_path / "b.gz"]).returncode == 9
    try:
        for command in (["export", "decisions"], ["status"], ["query", "RETURN 1"], ["backup", tmp_path / "c.gz"]):
            assert "has not finished" in cli(*command).err
        with pytest.raises(MeshkbError, match="has not finished") as refused:
            kb.accept("1", ASTHMA)  # also through a connection that was open before
        replaced = written(tmp_path, "replaced.gz", Path(str(refused.value).rpartition("with ")[2]).read_bytes())
        assert not cli("restore", tmp_path / "b.gz").failed
    finally:
        driver.execute_query("MATCH (m:MeshKB) REMOVE m.restoring")
    decided = "MATCH (a)-[:ACCEPTED]->() RETURN a.title"
    assert one(kb, decided) == "In the backup"
    kb.restore(replaced, force=True)
    assert one(kb, decided) == "Replaced"


# Format 1


def put_format_1_graph(kb):
    """Every node and edge that commit 11a4858 made in format_1/make.py."""
    driver = kb.store.driver
    dump = json.loads(
        gzip.decompress((FORMAT_1 / "graph.json.gz").read_bytes()),
        object_hook=lambda plain: datetime.fromisoformat(plain["time"]) if plain.keys() == {"time"} else plain,
    )
    driver.execute_query("MATCH (n) DETACH DELETE n")
    created = "UNWIND $rows AS row CREATE (n:$(row[1])) SET n = row[2] RETURN row[0], elementId(n)"
    new_ids = dict(map(tuple, driver.execute_query(created, rows=dump["nodes"]).records))
    edges = defaultdict(list)
    for start, kind, end, properties in dump["edges"]:
        edges[kind].append([new_ids[start], new_ids[end], properties])
    for kind, rows in edges.items():
        driver.execute_query(
            f"""UNWIND $rows AS row MATCH (a), (b) WHERE elementId(a) = row[0] AND elementId(b) = row[1]
                CREATE (a)-[edge:{kind}]->(b) SET edge = row[2]""",
            rows=rows,
        )
    kb.close()


def assert_holds_the_facts_of_format_1(kb):
    status = kb.status()
    assert (status["articles"], status["retired"], status["settings"]["min_support"]) == (5, 0, 3)
    assert [(row["id"], row["name"], row["decision"], row["by"]) for row in kb.export("decisions")] == [
        ("1", "Eyebrows", "accepted", "first"),
        ("2", "Rats", "rejected", "second"),
        ("3", "Kite Maker's Lung", "accepted", "first"),
    ]
    assert [(term["id"], term["local"], term["synonyms"]) for term in kb.own_terms()] == [
        ("OWN2", True, []),
        ("OWN1", True, ["glue lung"]),
    ]
    assert one(kb, "MATCH (a)-[s:STATES]->(b) RETURN [a.id, s.predicate, b.id, s.weight]") == [
        "C000001",
        "treats",
        ASTHMA,
        2,
    ]
    assert [source["localId"] for source in kb.sources("10.5555/handbook")] == ["a", "b"]
    assert kb.search('"kite maker*"[tiab]').ids == ["3"]
    assert kb.search("asthma/drug therapy[majr] AND rats[ti]").ids == ["2"]


def pinned(kb, article_id):
    pins = "MATCH (:Article {id: $id})-[:HAS_REVIEW]->()-[:PINNED]->(t) RETURN collect(t.name)"
    return set(one(kb, pins, id=article_id))


def test_a_graph_of_format_1_opens_whole(kb, cli, tmp_path):
    put_format_1_graph(kb)
    driver = kb._connection.store.driver  # `kb.store` would migrate
    driver.execute_query("DROP INDEX meshkb_names")
    recommended = "MATCH (:Article {id: '1'})-[:ANNOTATED_WITH {recommended: true}]->(h) RETURN collect(h.name)"
    shown_to_the_curator = set(driver.execute_query(recommended).records[0][0])
    assert "Budesonide" in shown_to_the_curator

    assert_holds_the_facts_of_format_1(kb)
    assert kb.store.marker()["format"] == 2
    assert pinned(kb, "1") == shown_to_the_curator
    assert pinned(kb, "2") == {"Asthma", "Rats"}
    assert kb.add_synonym("glue lung", "kite lung")["id"] == "OWN1"

    # Format 1 had joined two chapters by their DOI.
    assert "Load the files of these corpora again first: sheet" in cli("part", "10.5555/handbook").err
    sheet = "id,title,doi\na,Dressing burns at night,10.5555/handbook\nb,Feeding the frail patient,10.5555/handbook\n"
    assert "may be another work" in cli("load", written(tmp_path, "sheet.csv", sheet)).err
    assert "Feeding the frail patient" in cli("part", "10.5555/handbook").err

    report = kb.add([Deletion(pmid) for pmid in "1234"])
    assert (report["deleted"], kb.status()["articles"]) == (1, 5)


def test_a_backup_of_format_1_opens_whole(kb):
    kb.restore(FORMAT_1 / "backup.jsonl.gz")
    assert_holds_the_facts_of_format_1(kb)
    assert pinned(kb, "2") == {"Asthma", "Rats"}
    assert pinned(kb, "1") == set()  # such a backup holds no suggestions
    kb.build()
    assert "Budesonide" in pinned(kb, "1")
    assert one(kb, "MATCH (:Article {id: '1'})-[:HAS_REVIEW]->(review) RETURN review.pinnedLate") is True


def test_a_record_of_format_1_is_found_again_though_it_is_read_without_its_markup(kb, tmp_path):
    kb.add([Article("Growth of <i>E. coli</i> in CO2 &amp; cold", "It grew. (c) 2020 Elsevier Ltd.")], "mine")
    cypher(kb, "MATCH (s:Source), (m:MeshKB {name: 'marker'}) DETACH DELETE s SET m.format = 1")
    stored_id = one(kb, "MATCH (a:Article) RETURN a.id")
    kb.add([Article("Growth of E. coli in CO2 & cold", "It grew.")], "mine")
    assert one(kb, "MATCH (a:Article) RETURN [a.id, a.abstract, COUNT { (:Source) }]") == [stored_id, "It grew.", 1]


def interrupt_at_write(monkeypatch, number):
    """As by Ctrl-C, just after so many writes of data."""
    real_write = Store.write
    writes = []

    def write(self, *steps):
        real_write(self, *steps)
        text, _ = steps[0]
        if "IF NOT EXISTS" not in text and "REMOVE m.migrating" not in text:
            writes.append(text)
        if len(writes) == number:
            raise KeyboardInterrupt

    monkeypatch.setattr(Store, "write", write)


def test_a_migration_that_is_interrupted_again_and_again_still_ends_whole(kb, monkeypatch):
    put_format_1_graph(kb)
    interruptions = 0
    while True:
        with monkeypatch.context() as patch:
            interrupt_at_write(patch, interruptions + 1)
            try:
                kb.status()
                break
            except KeyboardInterrupt:
                interruptions += 1
    assert interruptions > 3
    assert_holds_the_facts_of_format_1(kb)
    assert pinned(kb, "2") == {"Asthma", "Rats"}
    assert one(kb, "RETURN [COUNT { (:Review) }, COUNT { (:Source) }]") == [3, 6]
