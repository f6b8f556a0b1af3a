from analytics.search import strategy
from analytics.search.background import pubmed_background
from analytics.search.candidates import Seeds
from analytics.search.matching import Citation, Item
from analytics.search.thesaurus import Concept
from analytics.search.words import folded

CONCEPTS = {
    "D006801": Concept("D006801", "Humans", (), ("B01.050",)),
    "D000755": Concept("D000755", "Anemia, Sickle Cell", ("Sickle Cell Disease", "Disease, HbS"), ("C15.378",)),
    "D006918": Concept("D006918", "Hydroxyurea", ("Hydroxycarbamide",), ("D02.948",)),
    "D009369": Concept("D009369", "Neoplasms", ("Cancer",), ("C04",)),
    "D008545": Concept("D008545", "Melanoma", (), ("C04.557.665",), ("D009369",)),
    "D007938": Concept("D007938", "Leukemia", (), ("C04.557.337",), ("D009369",)),
    "D001943": Concept("D001943", "Breast Neoplasms", (), ("C04.588.180",), ("D009369",)),
    "D008175": Concept("D008175", "Lung Neoplasms", (), ("C04.588.894",), ("D009369",)),
}


class Thesaurus:
    def concepts(self, ids):
        return {key: CONCEPTS[key] for key in ids}


def seed(number, title, *headings):
    subjects = [Item(key, CONCEPTS[key].name) for key in ("D006801", *headings)]
    types = [Item("D016428", "Journal Article"), Item("D016449", "Randomized Controlled Trial")]
    return Citation(str(number), {"title": [folded(title)]}, subjects, types)


def test_concepts_become_groups_and_common_words_do_not():
    citations = [
        seed(1, "Patients with sickle cell anemia on hydroxyurea", "D000755", "D006918"),
        seed(2, "Hydroxycarbamide for patients with sickle cell disease"),
        seed(3, "Pain in patients", "D000755", "D006918"),
        seed(4, "Stroke in patients given hydroxyurea", "D000755"),
    ]
    seeds = Seeds(citations, Thesaurus(), pubmed_background())
    groups = strategy.draft(strategy.ranked(seeds.candidates(2), 4), seeds.ids, lambda term: set(seeds.ids))
    assert sorted(sorted(term.query for term in group.terms) for group in groups) == [
        ['"Anemia, Sickle Cell"[mh]', "sickle[tiab]"],
        ['"Hydroxyurea"[mh]', "hydroxycarbamide[tiab]", "hydroxyurea[tiab]"],
        ['"Randomized Controlled Trial"[pt]'],
    ]


def drafted(citations, find):
    seeds = Seeds(citations, Thesaurus(), pubmed_background())
    groups = strategy.draft(strategy.ranked(seeds.candidates(2), len(citations)), seeds.ids, find)
    return [[term.query for term in group.terms] for group in groups]


def test_seeds_from_many_branches_give_the_heading_above_them():
    kinds = ["D008545", "D007938", "D001943", "D008175"]
    citations = [seed(number, "A report", kinds[number % 4]) for number in range(8)]
    assert drafted(citations, lambda term: set())[0][0] == '"Neoplasms"[mh]'


def test_a_concept_that_most_hits_have_is_no_further_group():
    citations = [seed(number, "A report", "D000755") for number in range(4)]

    def groups_if_trials_are(percent):
        return len(drafted(citations, lambda term: set(map(str, range(percent if term.endswith("[pt]") else 100)))))

    assert [groups_if_trials_are(percent) for percent in (20, 80, 100)] == [2, 1, 2]
