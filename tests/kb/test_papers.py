from math import sqrt

import networkx
import numpy as np
import pytest
from support import WORKED_EXAMPLE, cypher, one, real_data, score, written

from analytics import arrays
from analytics.statements import mining
from kb import Mining, Statement

DOMAIN, GENE, ITD = "p:protein domain", "p:gene", "p:internal tandem duplications"
S1, S2, S3, S4, S5 = COLUMNS = [
    ("different from", "p:protein"),
    ("type of", "p:domain"),
    ("type of", "p:mutations"),
    ("in", "p:juxtamembrane"),
    ("in", "p:extracellular domains"),
]
CONFIDENCES = sorted([sqrt(5) / 4] * 2 + [sqrt(3) / 3] * 3 + [sqrt(2) / 2] * 6 + [sqrt(6) / 3] * 3)


@pytest.fixture
def example(kb, tmp_path):
    kb.load(written(tmp_path, "example.csv", WORKED_EXAMPLE))
    kb.build()
    return kb


def test_the_worked_example(example):
    stored = cypher(
        example, "MATCH (a)-[s:STATEMENT]->(b) RETURN a.id AS s, s.predicate AS p, b.id AS o, s.weight AS c"
    )
    assert {(row["s"], row["p"], row["o"]): row["c"] for row in stored} == pytest.approx(
        {(DOMAIN, *S1): 1 / 7, (DOMAIN, *S2): 2 / 7, (GENE, *S1): 1 / 7, **{(ITD, *s): 1 / 7 for s in (S3, S4, S5)}}
    )
    assert one(example, "MATCH ()-[s:STATEMENT]->({name: 'domain'}) RETURN s.sources") == ["d1", "d4"]

    tensor = example.tensor()
    similar = {
        (view.rows[i], view.rows[j]): value
        for view in (tensor.perspective("s/<p,o>"), tensor.perspective("o/<p,s>"))
        for i in range(len(view.rows))
        for j in range(i)
        if (value := view.cosine(view.rows[i], view.rows[j]))
    }
    assert similar == pytest.approx({(DOMAIN, GENE): 1 / sqrt(5), ("p:juxtamembrane", "p:extracellular domains"): 1})
    [found] = example.similar("Gene")
    assert (found["id"], found["shared"]) == (DOMAIN, ["different from protein"])
    assert found["cosine"] == pytest.approx(1 / sqrt(5), abs=1e-6)

    atoms = tensor.perspective("<p,o>/s")
    groups = mining.clusters(arrays.unit_rows(atoms.matrix).toarray(), 3, np.random.default_rng(0))
    assert {frozenset(atoms.rows[i] for i in group) for group in groups} == {
        frozenset(COLUMNS[:2]),
        frozenset(COLUMNS[2:]),
    }

    supports = mining.Supports(atoms.transposed().matrix)
    assert supports.norm == pytest.approx(1 / 2)
    expected = {(S1,): 4 / 7, (S2,): 4 / 7, (S3,): 2 / 7, (S4,): 2 / 7, (S5,): 2 / 7, (S1, S2): sqrt(5) / 7}
    expected |= dict.fromkeys([(S3, S4), (S3, S5), (S4, S5)], sqrt(2) / 7) | {(S3, S4, S5): 2 * sqrt(3) / 21}
    for columns, support in expected.items():
        assert supports.of(np.array([[atoms.rows.index(c) for c in columns]]))[0] == pytest.approx([support])

    rules = "MATCH (r:Rule) WHERE r.text STARTS WITH '(?x' WITH r ORDER BY r.confidence RETURN collect(r.confidence)"
    assert one(example, rules) == pytest.approx(CONFIDENCES)
    assert sorted(r.confidence for r in example.mine(tensor, options=Mining(cluster_size=3))) == pytest.approx(
        CONFIDENCES
    )
    assert len(example.mine(tensor, options=Mining(min_confidence=0.6))) == 9


def test_rules_for_each_place_of_the_variable(example):
    texts = {rule["text"] for rule in example.rules(basis="statements", limit=100)}
    assert "(gene, different from, ?x) → (protein domain, different from, ?x)" in texts
    rule = "(gene, ?x, protein) → (protein domain, ?x, protein)"
    ends = (
        "MATCH (:Rule {text: $text})-[e]->(t) WITH e, t ORDER BY e.atom, e.position RETURN collect([type(e), t.name])"
    )
    assert one(example, ends, text=rule) == [
        ["IF", "protein"],
        ["IF", "gene"],
        ["THEN", "protein"],
        ["THEN", "protein domain"],
    ]


def test_w_f_and_a_are_choices(example):
    def weight(**choices):
        return {cell[:3]: cell[3] for cell in example.tensor(**choices).cells()}[DOMAIN, *S2]

    assert weight(f="count") == 2
    assert weight(f="count", w=lambda source, corpus: 10 if source == "d4" else corpus) == 11
    assert weight(f=lambda counts: counts.sources, a=np.subtract) == 0
    example.add([Statement("protein domain", "type of", "domain", "d9")], "trusted", weight=3)
    example.build(imported_weighting="count")
    assert one(example, "MATCH ()-[s:STATEMENT]->({name: 'domain'}) RETURN s.weight") == 5
    assert weight(corpus="trusted") == 3


def test_neighbourhoods(example, cli, tmp_path):
    assert [len(example.network(["gene"], hops).edges) for hops in range(4)] == [0, 1, 2, 3]
    assert set(example.tensor(["gene"], 2, corpus="example").cells()) == set(example.tensor(["gene"], 2).cells())
    assert not cli("export", "statements", "--term", "gene", "--graphml", tmp_path / "g.graphml").failed
    assert dict(networkx.read_graphml(tmp_path / "g.graphml").nodes("name")) == {GENE: "gene", "p:protein": "protein"}


def test_a_subtree_is_symmetric(demo):
    cells = {(s, o): value for s, p, o, value in demo.tensor(subtree="Lung Diseases").cells() if p == "related_to"}
    assert {"D001249", "D003550"} <= {s for s, _ in cells}
    assert all(cells[o, s] == value for (s, o), value in cells.items())


def test_rules_of_mesh_and_of_indexers(demo):
    assert "Rats → Animals" in [rule["text"] for rule in demo.rules("rats", "indexing")]
    assert any("∧" in rule["text"] for rule in demo.rules(basis="mesh", limit=10_000))


def test_a_rejected_rule_does_not_fire(demo_to_change):
    def fired():
        text = "Captopril, metformin and insulin in rats and mice with malaria"
        return {rule for found in next(demo_to_change.annotate(text, "extended", 200)).headings for rule in found.rules}

    before = fired()
    rule_id = one(demo_to_change, "MATCH (r:Rule {basis: 'mesh', text: $text}) RETURN r.id", text=min(before))
    demo_to_change.judge(rule_id, verdict="rejected")
    assert fired() == before - {min(before)}


def test_an_extended_heading_names_its_rules(demo):
    text = "Captopril, metformin and insulin in rats and mice with malaria"
    basic, extended = (next(demo.annotate(text, method, 200)).headings for method in ("distributional", "extended"))
    fired_on, added = [s for s in basic if s.recommended], [s for s in extended if s.rules]
    assert added
    assert extended[: len(fired_on) + len(added)] == fired_on + added
    for suggestion in added:
        for left, right in (rule.split(" → ") for rule in suggestion.rules):
            assert suggestion.name in right
            assert any(f"related_to, {s.name})" in left for s in fired_on)
        assert one(demo, "RETURN COUNT { MATCH (r:Rule) WHERE r.text IN $t }", t=suggestion.rules) == len(
            suggestion.rules
        )


@pytest.mark.parametrize("method", ["best", "basic", "top-h", "extended", "human"])
def test_related_articles(demo, method):
    found = demo.related("demo-03", method, limit=3)
    assert any("Asthma" in row["shared"] for row in found)
    assert "demo-03" not in [row["localId"] for row in found]


@real_data
def test_evaluate_agrees_with_the_scorer(demo, tmp_path):
    gold = cypher(demo, "MATCH (a)-[:INDEXED_WITH]->(h) RETURN a.id AS id, collect(h.id) AS right")
    file = written(tmp_path, "gold.tsv", "".join(f"{row['id']}\t{' '.join(row['right'])}\n" for row in gold))
    for row in demo.evaluate():
        theirs = score("headings", file, demo.export("annotations", method=row["method"], limit=100), tmp_path)
        assert theirs.pop("answered") == len(gold)
        assert {key: row[key] for key in theirs} == pytest.approx(theirs, abs=1e-4)


def test_evaluate_on_the_command_line(demo, cli, tmp_path):
    assert [row["boosting"] for row in cli("evaluate", "--boosting", "--format", "jsonl").rows][-1] == "searched"
    ids = [demo.show(f"demo-0{n}")["id"] for n in (2, 3, 4)]
    rows = cli("evaluate", "--related", written(tmp_path, "r.tsv", " ".join(ids)), "--format", "jsonl").rows
    assert [row["method"] for row in rows] == ["best", "basic", "top-h", "extended", "human"]
    assert all(row["r"] == 1 for row in rows)
    assert "micro_f1" in cli("evaluate", "--plot", tmp_path / "curve.png").out
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")
