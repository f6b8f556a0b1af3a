"""Typed statements from end to end: the build, lookups, verdicts, discovery and candidate concepts."""

import networkx
import pytest
from support import MESH, cypher, one, wipe, written

from kb import Article, MeshkbError, Statement

ASTHMA, BUDESONIDE, CAPTOPRIL, METFORMIN = "D001249", "D019819", "D002216", "D008687"
PLACES = ["Melbourne", "London", "Naples", "Ahvaz", "Calgary", "Yulin"]
TEXTS = {
    "yes": (2001, "Budesonide trial", "Children were followed. Budesonide relieved asthma in most of them."),
    "no": (2002, "A second trial", "Inhaled budesonide did not relieve asthma."),
    "maybe": (2003, "Metformin may prevent malaria", ""),
    "ab": (2004, "Captopril decreases insulin", "The lung was spared."),
    "bc": (2005, "Insulin is associated with cystic fibrosis", ""),
    "ac": (2020, "Captopril in cystic fibrosis", ""),
    **{
        f"new{n}": (2010 + n, f"Report from {place}", f"It was {name}. In {place}, the {name} was seen again.")
        for n, (name, place) in enumerate(
            zip(["thunderstorm asthma", "thunderstorm-asthma", "thunderstorm asthma"] * 2, PLACES, strict=True)
        )
    },
}


def fill(kb):
    wipe(kb)
    kb.load(MESH)
    kb.add([Article(title=title, abstract=text, local_id=key, year=year) for key, (year, title, text) in TEXTS.items()])
    kb.build()


@pytest.fixture
def stated(shared_kb):
    if shared_kb.holds != "statements":
        fill(shared_kb)
        shared_kb.holds = "statements"
    return shared_kb


@pytest.fixture
def stated_to_change(stated):
    stated.holds = None
    return stated


def typed(kb):
    rows = kb.export("statements")
    return {
        (row["subject"], row["predicate"], row["object"], row["negated"]) for row in rows if row["origin"] == "text"
    }


def test_a_file_is_answered_without_storing_it(stated, cli, tmp_path):
    abstract = "Nothing else changed. Captopril may cause asthma."
    file = written(tmp_path, "a.jsonl", f'{{"pmid": "7", "title": "𝛼 report", "abstract": "{abstract}"}}\n')
    [answer] = cli("statements", file, "--format", "jsonl").rows
    assert answer["id"] == "7"
    assert {term["id"]: term["type"] for term in answer["terms"]} == {CAPTOPRIL: "chemical", ASTHMA: "disease"}
    [found] = answer["statements"]
    assert (found["subject"], found["predicate"], found["object"]) == (CAPTOPRIL, "causes", ASTHMA)
    assert (found["negated"], found["hedged"], found["sentences"]) == (False, True, [2])
    [[start, end]] = found["objectSpans"]
    assert f"𝛼 report\n{abstract}"[start:end] == "asthma"
    assert stated.status()["articles"] == len(TEXTS)
    assert "Captopril may cause asthma." in cli("statements", file).out
    assert ",causes," in cli("statements", file, "--format", "csv").out
    assert "either files" in cli("statements").err


def test_statements_trace_to_their_words(stated, cli):
    denied, asserted = sorted(stated.statements_about("budesonide"), key=lambda found: not found["negated"])
    assert (asserted["text"], denied["text"]) == ("Budesonide treats Asthma", "Budesonide does not treat Asthma")
    assert asserted["contradicted"]
    [passage] = asserted["passages"]
    assert (passage["localId"], passage["text"]) == ("yes", "Budesonide relieved asthma in most of them.")
    assert [passage["text"][start:end] for start, end in passage["marks"]] == ["Budesonide", "asthma"]
    [found] = cli("statements", "--about", "Asthma", "--predicate", "Not Treats", "--format", "jsonl").rows
    assert found["passages"][0]["localId"] == "no"
    assert [row["negated"] for row in stated.query("claims", {"term": "Asthma"})].count(True) == 1


def test_contradictions(stated):
    [row] = stated.query("contradictions")
    assert (row["subject"], row["predicate"], row["object"]) == ("Budesonide", "treats", "Asthma")
    assert (row["asserted"], row["denied"]) == (TEXTS["yes"][2].partition(". ")[2], TEXTS["no"][2])


@pytest.mark.parametrize("choice", [{}, {"terms": ["Asthma", "Insulin", "Malaria"]}])
def test_predicates_are_cells_of_the_tensor(stated, choice):
    cells = {cell[:3] for cell in stated.tensor(**choice).cells()}
    assert {(BUDESONIDE, "treats", ASTHMA), (BUDESONIDE, "not treats", ASTHMA)} <= cells
    assert (ASTHMA, "treats", BUDESONIDE) not in cells
    both_ways = {(s, o) for s, p, o in cells if p == "associated_with"}
    assert len(both_ways) == 2


def test_a_network_has_both_directions_of_a_symmetric_statement(stated):
    network = stated.network(["Malaria"])
    predicates = {(s, o): set() for s, o in network.edges()}
    for s, o, predicate in network.edges(data="predicate"):
        predicates[s, o].add(predicate)
    assert predicates[METFORMIN, "D008288"] == {"related_to", "prevents"}
    assert predicates["D008288", METFORMIN] == {"related_to"}
    assert networkx.is_strongly_connected(network)


def test_discovery(stated, cli):
    assert "Cystic Fibrosis" not in [found["name"] for found in stated.discover("Captopril")]
    [found] = cli("discover", "Captopril", "--before", 2020, "--type", "Diseases", "--format", "jsonl").rows
    assert (found["name"], found["laterArticles"]) == ("Cystic Fibrosis", 1)
    [path] = found["paths"]
    assert path["name"] == "Insulin"
    assert path["first"]["statements"] == ["Captopril decreases Insulin"]
    assert path["second"]["passages"][0]["text"] == TEXTS["bc"][1]
    assert stated.discover("Captopril", before=2005) == []
    assert stated.discover("Captopril", before=2020, within=["Malaria"]) == []
    assert stated.discover("Captopril", before=2020, within=["Lung Diseases"])
    assert "through 1 term" in cli("discover", "Captopril", "--before", 2020).out
    assert "choose from" in cli("discover", "Captopril", "--type", "colour").err


@pytest.mark.parametrize("link", [("Captopril", "Insulin"), ("Cystic Fibrosis", "Insulin")])
def test_discovery_follows_no_rejected_link(stated_to_change, link):
    first, second = link
    assert stated_to_change.discover("Captopril", before=2020, within=["Cystic Fibrosis"])
    stated_to_change.judge(first, "related_to", second, verdict="rejected")
    assert stated_to_change.discover("Captopril", before=2020, within=["Cystic Fibrosis"]) == []


def test_similar_terms_are_meshs_unless_phrases_are_asked_for(demo):
    found = demo.similar("Budesonide")
    assert found
    assert all(term["id"].startswith("D") and term["shared"] for term in found)
    assert "Asthma" not in [term["name"] for term in found]
    assert any(term["id"].startswith("p:") for term in demo.similar("Budesonide", 100, phrases=True))


def test_pubtator_is_read_back(stated_to_change, cli, tmp_path):
    text = cli("export", "statements", "--format", "pubtator").out
    assert f"\tnot treats\t{BUDESONIDE}\t{ASTHMA}\n" in text
    for document in text.strip().split("\n\n"):
        title, abstract, *lines = document.split("\n")
        whole = f"{title.split('|', 2)[2]} {abstract.split('|', 2)[2]}"
        for cells in (line.split("\t") for line in lines):
            assert len(cells) == 4 or whole[int(cells[1]) : int(cells[2])] == cells[3]
    stated_to_change.load(written(tmp_path, "found.pubtator", text))
    states = "MATCH ({id: $id})-[s:STATES {predicate: 'treats'}]->() RETURN coalesce(s.negated, false) AS negated"
    assert sorted(row["negated"] for row in cypher(stated_to_change, states, id=BUDESONIDE)) == [False, True]


def test_imported_statements_stay_apart_when_denied_and_are_not_swamped(stated_to_change):
    kb = stated_to_change
    rows = [
        Statement("Metformin", "cures", "Asthma", "a"),
        Statement("Metformin", "cures", "Asthma", "b", negated=True),
    ]
    kb.add([*rows, Statement("Captopril", "cures", "Asthma", "c")], "table")
    kb.build()
    edges = [row for row in kb.export("statements") if row["predicate"] == "cures" and row["subject"] == METFORMIN]
    assert sorted((row["negated"], row["sources"]) for row in edges) == [(False, ["a"]), (True, ["b"])]
    weights = {cell[:3]: cell[3] for cell in kb.tensor().cells()}
    assert weights[METFORMIN, "not cures", ASTHMA] == pytest.approx(edges[0]["weight"])
    assert weights[METFORMIN, "cures", ASTHMA] > 0.5 * weights[METFORMIN, "related_to", "D008288"]
    nearest = kb.similar("Metformin")[0]
    assert (nearest["name"], nearest["shared"][0]) == ("Captopril", "cures Asthma")
    assert len(kb.query("contradictions")) == 2


def test_verdicts_last_across_builds(stated_to_change, cli):
    kb = stated_to_change
    asserted = (BUDESONIDE, "treats", ASTHMA, False)
    related = "RETURN COUNT { ({id: $a})-[:STATEMENT {predicate: 'related_to'}]-({id: $b}) }"
    rule = kb.rules("Asthma", "mesh")[0]["id"]
    assert not cli("verdict", "reject", "budesonide", "Treats", "asthma", "--by", "Ann").failed
    kb.judge("Malaria", "related_to", "Metformin", verdict="rejected")
    kb.judge("Metformin", "prevents", "Malaria", verdict="confirmed")
    kb.judge(rule, verdict="rejected")
    for rebuilt in (False, True):
        if rebuilt:
            kb.build(full=True)
        assert asserted not in typed(kb)
        assert (BUDESONIDE, "treats", ASTHMA, True) in typed(kb)
        assert (BUDESONIDE, "treats", ASTHMA) not in {cell[:3] for cell in kb.tensor().cells()}
        assert one(kb, related, a=METFORMIN, b="D008288") == 0
        assert one(kb, "MATCH ()-[s:STATEMENT {predicate: 'prevents'}]->() RETURN s.verdict") == "confirmed"
        assert rule not in [found["id"] for found in kb.rules("Asthma", "mesh")]
        assert kb.query("contradictions") == []
    assert kb.statements_about("Asthma")[-1]["verdict"] == "rejected"
    assert (kb.verdicts()[0]["by"], kb.verdicts()[0]["text"]) == ("Ann", "Budesonide treats Asthma")

    assert "next `meshkb build`" in cli("verdict", "undo", "Budesonide", "treats", "Asthma").err
    kb.undo_verdict(rule)
    kb.build()
    assert asserted in typed(kb)
    assert rule in [found["id"] for found in kb.rules("Asthma", "mesh")]
    with pytest.raises(MeshkbError, match="No statement"):
        kb.judge("Asthma", "treats", "Budesonide", verdict="rejected")


def test_a_candidate_concept_becomes_a_heading(stated_to_change, cli):
    kb = stated_to_change
    [concept] = cli("concepts", "--under", "Lung Diseases", "--format", "jsonl").rows
    assert (concept["name"], concept["variants"]) == ("thunderstorm asthma", ["thunderstorm-asthma"])
    assert (concept["articles"], concept["years"], concept["parentName"]) == (6, list(range(2010, 2016)), "Asthma")
    assert "under Asthma" in cli("concepts", "--adopt", "Thunderstorm Asthma").err
    assert kb.concepts("Lung Diseases") == []
    kb.build()
    mentions = (
        "MATCH (h:Local {name: 'Thunderstorm Asthma'})-[:CHILD_OF]->({id: $id}) RETURN COUNT { (h)<-[:MENTIONS]-() }"
    )
    assert one(kb, mentions, id=ASTHMA) == 6
    assert "no candidate" in cli("concepts", "--adopt", "nothing").err


def test_a_headings_articles_follow_decisions(stated_to_change):
    def origins():
        page = stated_to_change.articles_with("Budesonide")
        assert page["total"] == len(page["articles"])
        return {article["localId"]: article["origin"] for article in page["articles"]}

    before = origins()
    assert (before["yes"], before["no"]) == ("suggested", "suggested")
    stated_to_change.reject("no", "Budesonide")
    stated_to_change.accept("ab", "Budesonide")
    stated_to_change.accept("yes", "Malaria")
    del before["no"]
    assert origins() == before | {"ab": "curator"}
