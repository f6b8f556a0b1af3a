"""The terms' side of a full build: statements, similar terms, rules, discovery and candidate concepts."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from analytics import arrays
from analytics.arrays import Matrix
from analytics.statements import assessment, concepts, mining
from analytics.statements.assessment import Base
from analytics.statements.contexts import Contexts
from analytics.statements.discovery import Literature
from analytics.statements.mining import Mining
from analytics.statements.predicates import is_symmetric
from analytics.statements.rules import (
    EXTRACTED,
    INDEXING,
    VARIABLES,
    MeshRules,
    Rule,
    atom_of,
    heading_atoms,
    mine_exhaustively,
)
from analytics.statements.tensor import Tensor
from kb.build import rules
from kb.build.statement_edges import write_statements
from kb.build.statements import Corpus
from kb.facts.terms import names_of
from kb.graph import edges
from kb.graph.store import Store, step
from kb.runtime.cache import Models
from kb.runtime.progress import stage

SIMILAR = 10  # SIMILAR_TO edges of a term
CANDIDATES = 2_000  # concepts that are stored


class Mined(NamedTuple):
    indexing_rules: list[Rule]
    statement_rules: list[Rule]


def _heading_base(corpus: Corpus, basis: str, matrix: Matrix) -> Base:
    vocabulary = corpus.vocabulary
    names = dict(zip(vocabulary.number, vocabulary.names))
    rows = corpus.articles if basis == "indexing" else vocabulary.names
    return Base(basis, matrix, rows, heading_atoms(vocabulary, basis), names.__getitem__)


def _statement_base(tensor: Tensor, variable: str, names: dict[str, str]) -> Base:
    view = tensor.perspective(VARIABLES[variable])
    rows = [names.get(row, row) for row in view.rows]
    return Base(
        "statements", view.matrix, rows, [atom_of(variable, column) for column in view.columns], names.__getitem__
    )


def _statement_rules(store: Store, corpus: Corpus) -> Iterator[Rule]:
    """Of the imported statements alone, as in the paper; then of those together with the ones from text."""
    vocabulary = corpus.vocabulary
    imported = corpus.imported.tensor
    names = names_of(store, {*imported.terms, *corpus.extracted.tensor.terms})
    for variable in VARIABLES:
        base = _statement_base(imported, variable, names)
        found = assessment.best(mining.mine(base.matrix, Mining()), base, vocabulary)
        yield from assessment.assess(found, base, vocabulary)

    cells = [*corpus.extracted.tensor.cells(), *imported.cells()]
    mirrored = [
        (obj, predicate, subject, weight) for subject, predicate, obj, weight in cells if is_symmetric(predicate)
    ]
    directed = [cell for cell in cells if not is_symmetric(cell[1])]
    for variable, own_cells in (("subject", cells + mirrored), ("object", directed)):
        base = _statement_base(Tensor.of(own_cells), variable, names)
        base.matrix = arrays.binary(base.matrix)
        found = assessment.best(mine_exhaustively(base.matrix, EXTRACTED), base, vocabulary)
        yield from assessment.assess(found, base, vocabulary)


def mine(store: Store, models: Models, corpus: Corpus, labels: Matrix) -> Mined:
    """`labels` has a row of headings for each article of the corpus. Saves the Literature."""
    vocabulary = corpus.vocabulary
    source = corpus.source
    with stage("Mining indexing and statements"):
        base = _heading_base(corpus, "indexing", labels)
        found = assessment.best(mine_exhaustively(labels, INDEXING), base, vocabulary)
        by_id: dict[str, Rule] = {}
        for rule in _statement_rules(store, corpus):
            by_id.setdefault(rule.id, rule)
        imported = corpus.imported.tensor
        scratch = models.scratch()
        models.save(Literature.of(vocabulary, source.terms, source.incidence, source.years, labels, imported, scratch))
        return Mined(assessment.assess(found, base, vocabulary), list(by_id.values()))


def _similar_terms(contexts: Contexts) -> Iterator[tuple[str, edges.Edges]]:
    for row, others, cosines in contexts.nearest_of_many(np.arange(len(contexts.terms)), SIMILAR):
        pairs = zip(others.tolist(), cosines.tolist())
        yield contexts.terms[row], [[contexts.terms[other], round(cosine, 6)] for other, cosine in pairs]


def _mesh_rules(models: Models, corpus: Corpus) -> list[Rule]:
    vocabulary = corpus.vocabulary
    links = arrays.binary(vocabulary.parents + vocabulary.children + vocabulary.siblings)
    return assessment.assess(models.get(MeshRules).found, _heading_base(corpus, "mesh", links), vocabulary)


def _write_candidates(store: Store, corpus: Corpus, contexts: Contexts) -> None:
    source = corpus.source
    phrases = concepts.Phrases(corpus.vocabulary, source.terms, source.incidence)
    rows = [
        {
            "id": candidate.id,
            "rank": rank,
            "score": candidate.score,
            "variants": candidate.variants,
            "articles": candidate.articles,
            "years": list(candidate.by_year),
            "articlesByYear": list(candidate.by_year.values()),
            "parent": candidate.parent,
        }
        for rank, candidate in enumerate(concepts.candidates(phrases, contexts, source.years, CANDIDATES), 1)
    ]
    store.write(step("build.delete_candidates"), step("build.create_candidates", rows=rows))


def write(store: Store, models: Models, corpus: Corpus, mined: Mined) -> None:
    contexts = models.get(Contexts)
    write_statements(store, corpus)
    with stage("Writing similar terms", "edges") as progress:
        progress.done = edges.sync(store, edges.SIMILAR_TO, _similar_terms(contexts))
    with stage("Writing rules and candidate concepts"):
        rules.write_rules(store, "mesh", _mesh_rules(models, corpus))
        rules.write_rules(store, "indexing", mined.indexing_rules)
        rules.write_rules(store, "statements", mined.statement_rules)
        _write_candidates(store, corpus, contexts)
