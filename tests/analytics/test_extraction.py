import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.stats import binomtest

from analytics.mesh.vocabulary import Vocabulary
from analytics.statements import assessment, concepts, rules
from analytics.statements.extraction.extractor import extractor_for
from analytics.statements.predicates import PREDICATES, label
from analytics.text.batch import Batch
from analytics.text.sentences import full_text
from loaders.records import Article, Heading, Supplement

TREE = {
    "D009930 Organic Chemicals": "D02",
    "D001241 Aspirin": "D02.100.100",
    "D012459 Salicylates": "D02.100",
    "D014859 Warfarin": "D02.200",
    "D011506 Proteins": "D12",
    "D007328 Insulin": "D12.100",
    "D013917 Thrombin": "D12.200",
    "D051057 Proto-Oncogene Proteins c-akt": "D12.300",
    "D008881 Migraine": "C10",
    "D020521 Stroke": "C14",
    "D001249 Asthma": "C08",
    "D007674 Kidney Diseases": "C12",
    "D010179 Pancreas": "A03",
    "D007668 Kidney": "A05",
    "D007678 Glomerulus": "A05.100",
    "D006801 Humans": "B01",
}
SENTENCES = {
    "Aspirin (75 mg) caused asthma.": ["Aspirin causes Asthma"],
    "Warfarin-induced renal damage is rare.": ["Warfarin causes Kidney Diseases"],
    "Nothing prevented the aspirin-induced asthma.": ["Aspirin causes Asthma"],
    "Patients with migraine were treated with aspirin.": ["Aspirin treats Migraine"],
    "Warfarin did not reduce the risk of stroke.": ["Warfarin not prevents Stroke"],
    "Warfarin may prevent stroke.": ["Warfarin prevents Stroke?"],
    "Aspirin up-regulated STAT3 but decreased thrombin levels.": [
        "Aspirin decreases Thrombin",
        "Aspirin increases STAT3 protein, human",
    ],
    "Thrombin is inhibited by aspirin and warfarin.": ["Aspirin decreases Thrombin", "Warfarin decreases Thrombin"],
    "Aspirin, but not warfarin, increased insulin secretion.": ["Aspirin increases Insulin"],
    "Neither aspirin nor warfarin increased insulin.": [
        "Aspirin not increases Insulin",
        "Warfarin not increases Insulin",
    ],
    "Aspirin had no significant effect on insulin.": ["Aspirin not affects Insulin"],
    "Warfarin interacts with aspirin.": ["Aspirin interacts_with Warfarin"],
    "Stroke is associated with migraine.": ["Migraine associated_with Stroke"],
    "We gave salicylates such as aspirin.": ["Aspirin is_a Salicylates"],
    "The glomerulus is a part of the kidney.": ["Glomerulus part_of Kidney"],
    "Insulin is expressed in the pancreas.": ["Insulin located_in Pancreas"],
    "Insulin deficiency increased thrombin.": ["Insulin decreases Thrombin"],
    "Loss of insulin reduced thrombin.": ["Insulin increases Thrombin"],
    "Aspirin caused an increase in insulin.": ["Aspirin increases Insulin"],
    "Aspirin prevented a rise in insulin.": ["Aspirin decreases Insulin"],
    "Aspirin reversed the warfarin-induced fall in insulin.": [
        "Aspirin increases Insulin",
        "Warfarin decreases Insulin",
    ],
    "Knockdown of STAT3 in the kidney impaired healing, reduced insulin, and caused a rise in thrombin.": [
        "STAT3 protein, human decreases Thrombin",
        "STAT3 protein, human increases Insulin",
    ],
    "Aspirin reduced insulin, and warfarin raised thrombin.": [
        "Aspirin decreases Insulin",
        "Warfarin increases Thrombin",
    ],
    "STAT3(-/-) mice had higher insulin levels.": ["STAT3 protein, human decreases Insulin"],
    "The STAT3 inhibitor S3I reduced p-Akt.": ["STAT3 protein, human increases Proto-Oncogene Proteins c-akt"],
    "Exposure of cells to aspirin activated the STAT3/Akt pathway.": [
        "Aspirin increases Proto-Oncogene Proteins c-akt",
        "Aspirin increases STAT3 protein, human",
    ],
    "Aspirin lowered markers (insulin and STAT3) in the kidney.": [
        "Aspirin decreases Insulin",
        "Aspirin decreases STAT3 protein, human",
    ],
    "After aspirin, thrombin was not reduced.": ["Aspirin not decreases Thrombin"],
    "Thrombin was lower in the aspirin group.": ["Aspirin decreases Thrombin"],
    "Insulin levels were higher in patients with asthma.": ["Asthma increases Insulin"],
    "Insulin levels were higher in the pancreas.": [],
    "Low insulin increased thrombin.": [],
    "Insulin-like factors increased thrombin.": [],
    "Aspirin increased insulin resistance.": [],
    "Aspirin and insulin were measured in the kidney.": [],
}


@pytest.fixture(scope="module")
def mesh():
    headings = [Heading(*entry.split(" ", 1), tree_numbers=[number]) for entry, number in TREE.items()]
    return Vocabulary.of(headings, [Supplement("C494086", "STAT3 protein, human", mapped_to=["D011506"])])


def extract(mesh, *articles):
    return extractor_for(mesh).extract(Batch(articles, mesh.lexicon))


@pytest.mark.parametrize(("sentence", "expected"), SENTENCES.items())
def test_what_a_sentence_states(mesh, sentence, expected):
    [found] = extract(mesh, Article(title="A report", abstract=sentence))
    said = [
        f"{claim['subjectName']} {label(claim['predicate'], claim['negated'])} {claim['objectName']}"
        + "?" * claim["hedged"]
        for claim in found.claims
    ]
    assert sorted(said) == expected


def test_every_predicate_has_an_example():
    assert all(any(f" {name} " in said for own in SENTENCES.values() for said in own) for name in PREDICATES)


def test_a_case_report_needs_no_sentence_that_says_it(mesh):
    abstract = (
        "We report a 60-year-old woman who developed renal damage after warfarin therapy. "
        "The toxicity resolved when the drug was discontinued. Clinicians should be aware of this adverse reaction."
    )
    [found] = extract(mesh, Article(title="Renal damage following warfarin: a case report", abstract=abstract))
    assert [(claim["subjectName"], claim["objectName"]) for claim in found.claims] == [("Warfarin", "Kidney Diseases")]


PIECES = st.sampled_from([*SENTENCES, "aspirin", "(", ")", "-", ", ", "\n", "  ", "𝛼", "\u200b", "not ", "induced"])
ARTICLES = st.builds(Article, title=PIECES, abstract=st.lists(PIECES, max_size=6).map(" ".join))


@given(st.lists(ARTICLES, min_size=1, max_size=3))
def test_spans_quote_their_terms_whatever_else_is_in_the_batch(mesh, articles):
    for article, found in zip(articles, extract(mesh, *articles)):
        [alone] = extract(mesh, article)
        assert [claim | {"score": 0} for claim in alone.claims if claim["predicate"] != "causes"] == [
            claim | {"score": 0} for claim in found.claims if claim["predicate"] != "causes"
        ]
        spans = {term["id"]: term["spans"] for term in found.terms}
        assert all(full_text(article)[start:end].lower() == "aspirin" for start, end in spans.get("D001241", []))
        for claim in found.claims:
            assert 0 < claim["score"] <= 1
            assert all(span in spans[claim[side]] for side in ("subject", "object") for span in claim[f"{side}Spans"])


def test_rules_are_assessed(mesh):
    indexing = [["Aspirin", "Salicylates", "Stroke", "Humans"]] * 8 + [["Aspirin", "Salicylates", "Humans"]] * 2
    indexing += [["Asthma", "Humans"]] * 30
    labels = sparse.csr_matrix(np.array([[name in own for name in mesh.names[: mesh.size]] for own in indexing], float))
    names = dict(zip(mesh.ids, mesh.names))
    rows = [f"a{row}" for row in range(len(indexing))]
    base = assessment.Base("indexing", labels, rows, rules.heading_atoms(mesh, "indexing"), names.get)
    found = assessment.best(rules.mine_exhaustively(labels, rules.INDEXING), base, mesh)
    by_text = {rule.text: rule for rule in assessment.assess(found, base, mesh)}

    rule = by_text["Aspirin → Stroke"]
    assert rule.sentence == "Articles indexed with Aspirin are also indexed with Stroke (8 of 10)."
    assert (rule.lift, rule.restates, rule.significant) == (4, None, True)
    assert rule.p_value == pytest.approx(binomtest(8, 10, 8 / 40, "greater").pvalue, rel=0.01)
    assert (rule.examples, rule.counter_examples) == (["a0", "a1", "a2"], ["a8", "a9"])
    assert by_text["Aspirin → Salicylates"].restates == "tree"
    assert (by_text["Asthma → Humans"].restates, by_text["Asthma → Humans"].significant) == ("check tag", False)


def test_variants_share_a_key():
    assert len(set(map(concepts.variant_key, ["tumour micro-environments", "Tumor microenvironment"]))) == 1
    assert concepts.variant_key("il-6") != concepts.variant_key("il-8")
