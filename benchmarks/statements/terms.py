"""Discovery, similar terms and candidate concepts on medline-modern, each against a simpler method."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.stats import wilcoxon

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.mesh.vocabulary import Vocabulary
from analytics.scratch import Scratch
from analytics.statements import concepts, term_types
from analytics.statements.contexts import FREQUENT, Contexts
from analytics.statements.cooccurrence import corpus_matrix
from analytics.statements.discovery import Explorer, Literature
from analytics.statements.incidence import Incidence
from analytics.statements.tensor import Tensor
from analytics.statements.term_ids import TermIds
from analytics.text import lexicon
from analytics.text.mentions import PHRASE
from benchmarks.measure import print_table
from benchmarks.statements import corpus
from loaders.records import Heading

CUT_OFF = 2020
HIDDEN = 200  # headings
FIRST = 1_000  # candidates
_QUERIES = 300
_LEAST_ARTICLES = 10  # that mention a heading, for it to be asked about or hidden
_NO_STATEMENTS = Tensor.of([])


class Mentioned(NamedTuple):
    mesh: Vocabulary
    terms: TermIds
    incidence: Incidence

    def articles(self) -> Array:
        return self.incidence.article_counts

    def related_to(self) -> Matrix:
        return corpus_matrix(self.incidence)

    def contexts(self, related_to: Matrix) -> Contexts:
        typed = (_NO_STATEMENTS, _NO_STATEMENTS)
        return Contexts.of(self.mesh, self.terms, self.incidence, [related_to], *typed, Scratch())


@cache
def mentioned(hidden: frozenset[str] = frozenset()) -> Mentioned:
    mesh = Vocabulary.of([heading for heading in corpus.headings() if heading.id not in hidden])
    return Mentioned(mesh, *corpus.mentioned(corpus.articles(), mesh))


def years() -> Array:
    return np.array([article.year or 0 for article in corpus.articles()])


def _drawn(headings: Array, size: int, for_tuning: bool) -> Array:
    """Headings with even numbers are for tuning, and those with odd ones for the figures."""
    return np.random.default_rng(0).choice(headings[headings % 2 != for_tuning], size, replace=False)


def discover(for_tuning: bool = False) -> None:
    """A right answer is a term that first shares a sentence with the given one from CUT_OFF on."""
    found = mentioned()
    no_indexing = arrays.empty(len(years()), found.mesh.size)
    literature = Literature.of(
        found.mesh, found.terms, found.incidence, years(), no_indexing, _NO_STATEMENTS, Scratch()
    )
    explorer = Explorer(literature, CUT_OFF)
    later = literature.sentences[:, literature.sentence_years >= CUT_OFF]
    earlier_articles = literature.articles @ ((years() > 0) & (years() < CUT_OFF))
    askable = literature.is_telling & (earlier_articles >= _LEAST_ARTICLES) & (np.diff(later.indptr) >= FREQUENT)

    measures: dict[str, list[tuple[float, float]]] = {"Frequency": [], "discover": []}
    for row in _drawn(np.flatnonzero(askable), _QUERIES, for_tuning).tolist():
        unlinked = explorer.unlinked(row)
        is_linked_later = (later @ later[row].toarray().ravel() > 0)[unlinked]
        if is_linked_later.any():
            for name, scores in (("Frequency", earlier_articles), ("discover", explorer.scores(row))):
                hits = is_linked_later[np.argsort(-scores[unlinked], kind="stable")]
                precisions = np.cumsum(hits) / np.arange(1, len(hits) + 1)
                measures[name].append((precisions[hits].mean(), hits[:10].mean()))
    rows = ([name, len(own), *np.mean(own, axis=0).tolist()] for name, own in measures.items())
    print_table(f"Links that first appear from {CUT_OFF} on", ["Ranking", "Terms", "MAP", "P@10"], rows)
    print("Wilcoxon's p, on average precision:", wilcoxon(*(np.array(own)[:, 0] for own in measures.values())).pvalue)


def similar(for_tuning: bool = False) -> None:
    """Near in the tree are a parent, a child, a sibling, a grandparent and a grandchild."""
    found = mentioned()
    mesh = found.mesh
    asked = _drawn(np.flatnonzero(found.articles()[: mesh.size] >= FREQUENT), _QUERIES, for_tuning)
    above = mesh.parents + mesh.parents @ mesh.parents
    is_near = (above + above.T + mesh.siblings)[asked].toarray() > 0

    related_to = found.related_to()
    contexts = found.contexts(related_to)
    ours = []
    for heading in asked:
        nearest = contexts.nearest(contexts.row_of[mesh.ids[heading]], 10)
        ours.append([mesh.number[contexts.terms[other]] for other, _ in nearest])
    rows = arrays.unit_rows(related_to[: mesh.size])
    cosines = (rows[asked] @ rows.T).toarray()
    cosines[np.arange(len(asked)), asked] = 0
    types = term_types.heading_types(mesh)
    lists: dict[str, Any] = {
        "The paper's cosine, among headings": np.argsort(-cosines)[:, :10],
        "The same, among headings of one type": np.argsort(-cosines * (types[asked, None] == types))[:, :10],
        "similar": ours,
    }
    shares = []
    for name, answers in lists.items():
        shares.append([name, float(np.mean([near[own].sum() / 10 for near, own in zip(is_near, answers)]))])
    print_table("Ten similar headings", ["Method", "Near in the tree"], shares)


def _hidden(size: int, for_tuning: bool) -> list[Heading]:
    found = mentioned()
    frequent = np.flatnonzero(found.articles()[: found.mesh.size] >= _LEAST_ARTICLES)
    ids = {found.mesh.ids[heading] for heading in _drawn(frequent, size, for_tuning)}
    return [heading for heading in corpus.headings() if heading.id in ids]


def _named(hidden: Sequence[Heading], spellings: Sequence[Sequence[str]]) -> list[str | None]:
    """For each list of spellings, the hidden heading that has one of them as a name."""
    names = [(heading.id, name) for heading in hidden for name in (heading.name, *heading.synonyms)]
    by_key = {concepts.variant_key(spelling): key for key, name in names for spelling in lexicon.spellings(name)}
    keys = ([concepts.variant_key(spelling) for spelling in own] for own in spellings)
    return [next((by_key[key] for key in own if key in by_key), None) for own in keys]


def hidden_headings() -> None:
    hidden = _hidden(HIDDEN, for_tuning=False)
    found = mentioned(frozenset(heading.id for heading in hidden))
    phrases = concepts.Phrases(found.mesh, found.terms, found.incidence)
    candidates = concepts.candidates(phrases, found.contexts(found.related_to()), years(), FIRST)
    commonest = found.terms.ids(np.argsort(-found.articles(), kind="stable"))
    commonest = [term.removeprefix(PHRASE) for term in commonest if term.startswith(PHRASE)]
    answers = {
        "missing-phrases": _named(hidden, [[name] for name in commonest if " " in name][:FIRST]),
        "missing-phrases, single words too": _named(hidden, [[name] for name in commonest[:FIRST]]),
        "concepts": _named(hidden, [[one.id.removeprefix(PHRASE), *one.variants] for one in candidates]),
    }
    rows = ([name, len(set(named) - {None})] for name, named in answers.items())
    print_table(f"Of {HIDDEN} hidden headings", ["Method", f"Among the first {FIRST:,}"], rows)

    mesh = mentioned().mesh
    returned = [(key, one.parent) for key, one in zip(answers["concepts"], candidates) if key]
    proposals = [(mesh.number[key], mesh.number[parent]) for key, parent in returned if parent]
    right = [sum(bool(relation[pair]) for pair in proposals) for relation in (mesh.ancestors, mesh.parents)]
    header = ["Candidates", "With a proposal", "A true ancestor", "A true parent"]
    print_table("Proposed parents", header, [[len(returned), len(proposals), *right]])


def fit_concepts() -> None:
    from sklearn.linear_model import LogisticRegression

    hidden = _hidden(3 * HIDDEN, for_tuning=True)
    found = mentioned(frozenset(heading.id for heading in hidden))
    phrases = concepts.Phrases(found.mesh, found.terms, found.incidence)
    features = phrases.features()
    named = _named(hidden, [list(map(phrases.name, group.phrases)) for group in phrases.groups])
    model = LogisticRegression(fit_intercept=False, C=10, max_iter=500)
    model.fit(np.column_stack(list(features.values())), [key is not None for key in named])
    print(dict(zip(features, model.coef_[0].round(2).tolist())))
