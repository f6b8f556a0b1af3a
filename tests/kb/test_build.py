import shutil
import sys
from collections import Counter, defaultdict
from itertools import permutations
from math import log, sqrt
from pathlib import Path

import pytest
from support import ABSTRACTS, MESH, cypher, graph, one, wipe

from kb import Article, MeshkbError
from kb.build import plan
from loaders.detect import read

ARTICLES = list(read(ABSTRACTS))
NEW = Article("Budesonide spray for wheezing toddlers with asthma", "Inhaled budesonide eased cough.", pmid="77")


def test_weights_and_scores_equal_plain_loops(kb):
    kb.load(MESH)
    kb.add(ARTICLES[:8], "light", weight=0.5)
    kb.add(ARTICLES[5:12], "heavy", weight=2)
    kb.build()
    weight = {a.id: 0.5 for a in ARTICLES[:8]} | {a.id: 2 for a in ARTICLES[5:12]}
    mentions = defaultdict(dict)
    for row in cypher(kb, "MATCH (a)-[m:MENTIONS]->(t) RETURN a.id AS a, t.id AS t, m.count AS n, m.sentences AS at"):
        mentions[row["a"]][row["t"]] = row
    sources = defaultdict(list)
    for key, terms in sorted(mentions.items()):
        for s, o in permutations(terms, 2):
            if set(terms[s]["at"]) & set(terms[o]["at"]):
                sources[s, o].append(key)
    r = Counter()
    for (s, _), found in sources.items():
        r[s] += len(found)
    c = defaultdict(dict)
    for (s, o), found in sources.items():
        c[s][o] = sum(weight[key] for key in found) * max(log(len(found) * r.total() / (r[s] * r[o])), 0)

    related_to = "MATCH (a)-[s:STATEMENT {predicate: 'related_to'}]-(b)"
    stored = cypher(kb, related_to + " RETURN a.id AS s, b.id AS o, properties(s) AS p")
    kept = {pair for pair, found in sources.items() if len(found) > 1 or not any(t.startswith("p:") for t in pair)}
    assert sorted((row["s"], row["o"]) for row in stored) == sorted(kept)
    for row in stored:
        assert row["p"]["weight"] == pytest.approx(c[row["s"]][row["o"]], rel=1e-5)
        assert row["p"]["sources"] == sources[row["s"], row["o"]]
        assert row["p"]["support"] == len(row["p"]["sources"])

    length = {term: sqrt(sum(value**2 for value in row.values())) for term, row in c.items()}

    def sim(a, b):
        return 1 if a == b else sum(v * c[b].get(k, 0) for k, v in c[a].items()) / (length[a] * length[b])

    for row in kb.export("annotations", method="distributional"):
        scores = {other: sum(m["n"] * sim(t, other) for t, m in mentions[row["id"]].items()) for other in length}
        expected = {key: value / sum(scores.values()) for key, value in scores.items() if not key.startswith("p:")}
        assert [h["score"] for h in row["headings"]] == pytest.approx(sorted(expected.values())[::-1][:25], rel=1e-3)
        assert all(h["score"] == pytest.approx(expected[h["id"]], rel=1e-3) for h in row["headings"])


def test_the_graph_holds_what_annotate_says(demo):
    stored = {row["localId"]: row["headings"] for row in demo.export("annotations")}
    assert one(demo, "RETURN COUNT { ()-[:ANNOTATED_WITH]->() }") == 25 * len(ARTICLES)
    for answer in demo.annotate(ARTICLES):
        assert {s.id: s.score for s in answer.headings} == pytest.approx(
            {h["id"]: h["score"] for h in stored[answer.id]}, rel=1e-3
        )


def test_matches_point_at_their_sentences(demo):
    rows = cypher(
        demo,
        "MATCH (a)-[s:ANNOTATED_WITH]->() UNWIND range(0, size(s.matches) - 1) AS i "
        "RETURN s.matches[i] AS words, a.sentences[s.sentences[i]] AS sentence",
    )
    assert len(rows) > 500
    assert [row for row in rows if row["words"] not in row["sentence"]] == []


def test_min_support_changes_edges_and_no_annotation(demo_to_change):
    kb = demo_to_change
    before, edges = list(kb.export("annotations", method="distributional")), kb.status()["statements"]
    assert kb.build(min_support=1) == "full"
    assert kb.status()["statements"] > 2 * edges
    assert list(kb.export("annotations", method="distributional")) == before
    assert kb.build() == "none"


def test_a_small_change_costs_little_and_full_equals_fresh(demo_to_change):
    kb = demo_to_change
    edges = "MATCH ()-[r:ANNOTATED_WITH|STATEMENT|RELATED_TO]->() RETURN collect([elementId(r), properties(r)])"
    before = one(kb, edges)
    assert kb.build() == "none"
    assert kb.build(full=True) == "full"
    assert one(kb, edges) == before
    kb.add([NEW], "demo")
    assert kb.status()["nextBuild"] == "partial"
    assert kb.build() == "partial"
    after = one(kb, edges)
    assert [edge for edge in before if edge not in after] == []
    assert len(after) == len(before) + 25 + 10
    assert "asthma" in kb.related("77")[0]["title"] + kb.related("77")[1]["title"]
    assert "statements" in kb.status()["fullBuildWouldRefresh"]

    kb.remove("demo-02")
    assert kb.build() == "partial"
    kb.add([Article("Revised", pmid="77", version="002")], "demo")
    cypher(kb, "MATCH ()-[r:MENTIONS|IF|SIMILAR_TO]->() WITH r LIMIT 50 DELETE r")
    kb.build(full=True)
    cypher(kb, "MATCH (s:Source) REMOVE s.file")  # the same records are added again below, from no file
    changed = graph(kb)
    wipe(kb)
    kb.add([NEW, Article("Revised", pmid="77", version="002"), *ARTICLES[:1:-1], ARTICLES[0]], "demo")
    kb.load(MESH)
    kb.build()
    assert graph(kb) == changed


def test_a_tenth_of_the_articles_makes_it_full(demo_to_change):
    kinds = []
    for number in range(1, 5):
        demo_to_change.add([Article("Asthma in rats", pmid=str(number))])
        kinds.append(demo_to_change.build())
    assert kinds == ["partial", "partial", "partial", "full"]


def test_a_failed_build_leaves_the_last_one_usable(demo_to_change, monkeypatch):
    kb = demo_to_change
    before = next(kb.annotate(NEW))
    kb.add([Article(f"Asthma {n}", indexing=["Dogs"]) for n in range(9)])
    with monkeypatch.context() as patch:
        patch.setattr(plan, "write_related", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            kb.build()
    assert next(kb.annotate(NEW)) == before
    assert "did not finish" in kb.status()["nextBuild"]


def test_a_missing_cache_is_made_again(demo):
    before = next(demo.annotate(NEW))
    next((demo.folder / "cache" / demo.store.marker()["id"]).rglob("LocalModel*.npy")).write_bytes(b"")
    assert next(demo.annotate(NEW)) == before
    folders = demo.annotator().models.build.folders
    shutil.rmtree(demo.folder / "cache")
    assert next(demo.annotate(NEW)) == before
    assert demo.annotator().models.build.folders == folders  # or two machines would outdate each other's for ever


def test_builds_with_nothing_and_with_mesh_alone(kb):
    assert kb.build() == "full"
    with pytest.raises(MeshkbError, match="No MeSH is loaded"):
        kb.annotate("Asthma")
    kb.add([NEW, Article(pmid="78")])
    assert kb.build() == "full"
    kb.remove(corpus="default")
    kb.load(MESH)
    for method in ("best", "distributional", "extended", "discourse"):
        assert "Asthma" in [s.name for s in next(kb.annotate("Asthma in children", method)).headings[:3]]


def test_noun_phrases_from_spacy(kb):
    installed = sorted(Path(sys.prefix).glob("spacy/**/en_core_web_sm-*/config.cfg"))
    parser = str(installed[0].parent) if installed else "en_core_web_sm"
    kb.load(MESH)
    kb.add([Article("The tiny spacer delivers a fine mist to children with asthma.", pmid="1")])
    with pytest.raises(MeshkbError, match="no spaCy pipeline"):
        kb.build(parser="absent")
    terms = "MATCH ()-[:MENTIONS]->(t) RETURN collect(t.name)"
    kb.build()
    assert "tiny spacer delivers" in one(kb, terms)
    kb.build(parser=parser)
    assert set(one(kb, terms)) == {"tiny spacer", "fine mist", "Child", "Asthma"}
    assert kb.status()["settings"]["parser"].endswith(Path(parser).name)


def test_an_encoder_relates_articles_by_their_meaning(kb, tmp_path):
    titles = ["Report on car crashes", "Report on tooth decay", "Report on automobile collisions and injured drivers"]
    kb.load(MESH)
    with pytest.raises(MeshkbError, match="no encoder"):
        kb.build(encoder=str(tmp_path))
    assert kb.build(encoder=str(Path(sys.prefix, "encoder"))) == "full"
    kb.add([*ARTICLES, *(Article(title, pmid=str(n)) for n, title in enumerate(titles, 1))])
    kb.build()
    assert kb.related("1")[0]["id"] == "3"
    kb.add([Article("Report on cavities and dental fillings", pmid="4")])
    before_its_build = kb.related("4")[0]
    assert kb.build() == "partial"
    assert kb.related("4")[0]["id"] == before_its_build["id"] == "2"
    kb.build(encoder="")
    assert kb.related("1")[0]["id"] == "2"
