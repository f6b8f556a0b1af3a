from collections import defaultdict
from itertools import combinations, permutations
from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays as np_arrays
from scipy import sparse
from support import DATA, MESH, real_data

from analytics import arrays
from analytics.scratch import Scratch
from analytics.statements import cooccurrence, mining, rules
from analytics.statements.incidence import Incidence, Mentioned
from analytics.statements.mining import Mining, Supports
from analytics.statements.similarity import Similar
from analytics.statements.tensor import PERSPECTIVES, Tensor
from analytics.statements.term_ids import TermIds
from loaders.detect import read

TERM = st.sampled_from("abcde")
CELLS = st.dictionaries(st.tuples(TERM, st.sampled_from("pq"), TERM), st.floats(0.1, 9), min_size=1)
DENSE = np_arrays(float, st.tuples(st.integers(2, 6), st.integers(3, 5)), elements=st.sampled_from([0, 0, 0.5, 1, 3]))


@given(CELLS, st.sampled_from(PERSPECTIVES))
def test_matricisation_loses_nothing(cells, name):
    view = Tensor.of((*key, value) for key, value in cells.items()).perspective(name)
    axes, restored = [letter for letter in name if letter in "spo"], {}
    for (i, j), value in view.matrix.todok().items():
        labels = [part for label in (view.rows[i], view.columns[j]) for part in label]  # names are single letters
        restored[tuple(labels[axes.index(axis)] for axis in "spo")] = value
    assert restored == cells


def naive_cosine(a, b):
    lengths = sqrt(sum(x * x for x in a)) * sqrt(sum(x * x for x in b))
    return sum(x * y for x, y in zip(a, b)) / lengths if lengths else 0


@given(DENSE)
def test_cosines_equal_their_definition(m):
    found = Similar.of(arrays.unit_rows(sparse.csr_matrix(m, dtype=np.float32))).nearest(np.arange(len(m)), 10)
    expected = [[naive_cosine(a, b) * (i != j) for j, b in enumerate(m)] for i, a in enumerate(m)]
    assert found.toarray() == pytest.approx(np.array(expected), abs=1e-5)


def naive_support(m, atoms):
    norm = sum(np.mean(row[row > 0]) for row in m if row.any())
    total = sum(sqrt(sum(row[j] ** 2 for j in atoms)) / len(atoms) for row in m if all(row[j] for j in atoms))
    return total / norm if norm else 0


@given(DENSE, st.integers(1, 3))
def test_support_equals_its_definition(m, size):
    sets = np.array(list(combinations(range(m.shape[1]), size)))
    support, rows = Supports(sparse.csr_matrix(m)).of(sets)
    assert support == pytest.approx([naive_support(m, atoms) for atoms in sets])
    assert rows.tolist() == [m[:, atoms].all(axis=1).sum() for atoms in sets]


def pairs(found):
    simple = (found.antecedent[:, 1] < 0) & (found.consequent[:, 1] < 0)
    return dict(zip(zip(found.antecedent[simple, 0], found.consequent[simple, 0]), found.confidence[simple]))


@given(DENSE)
def test_one_cluster_finds_every_pair_rule(m):
    m = (m > 0).astype(float)
    confidences = {
        (a, b): naive_support(m, (a, b)) / naive_support(m, (a,))
        for a, b in permutations(range(m.shape[1]), 2)
        if m[:, a].any()
    }
    expected = pytest.approx({pair: value for pair, value in confidences.items() if value >= 0.5})
    assert pairs(mining.mine(sparse.csr_matrix(m), Mining(max_rounds=1))) == expected
    assert pairs(mining.one_to_one(sparse.csr_matrix(m), Mining())) == expected


@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 3), st.integers(0, 2)), min_size=1), st.integers(1, 9))
def test_pairs_are_counted_once_an_article_whatever_the_blocks(mentions, block):
    weights = np.array([1, 2, 0.5, 1])
    articles = [defaultdict(list) for _ in weights]
    for term, article, position in sorted(mentions):
        articles[article][str(term)].append(position)
    pages = [Mentioned.join([Mentioned.of(articles[:1]), Mentioned.of(articles[1:3])]), Mentioned.of(articles[3:])]
    scratch = Scratch(cells=4 * block)
    terms = TermIds.of("012345", [page.terms for page in pages], scratch)
    incidence = Incidence.of(pages, terms, weights, scratch)
    counted = (cooccurrence.count_pairs(shard, incidence, 1) for shard in cooccurrence.shards(incidence, scratch))
    c = arrays.stack([shard.matrix for shard in cooccurrence.weighed(counted, "pmi", scratch)], 6)
    assert (c != cooccurrence.corpus_matrix(incidence)).nnz == 0
    met = {(s, o, d) for s, d, i in mentions for o, e, j in mentions if s != o and (d, i) == (e, j)}
    expected = np.zeros((6, 6))
    for s, o, d in met:
        n = sum(m[:2] == (s, o) for m in met)
        r_s, r_o = sum(m[0] == s for m in met), sum(m[0] == o for m in met)
        expected[s, o] += weights[d] * max(log(n * len(met) / (r_s * r_o)), 0)
    assert c.toarray() == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(("method", "dimensions", "tolerance"), [("svd", 8, 1e-6), ("random", 2000, 0.1)])
def test_reduction_keeps_cosines(method, dimensions, tolerance):
    rng = np.random.default_rng(0)
    view = Tensor.of((f"s{rng.integers(8)}", "p", f"o{rng.integers(20)}", 1) for _ in range(60)).perspective()
    reduced = view.reduced(dimensions, method)
    for i, j in combinations(range(8), 2):
        assert naive_cosine(reduced[i], reduced[j]) == pytest.approx(view.cosine(f"s{i}", f"s{j}"), abs=tolerance)


def test_mining_is_seeded():
    base = rules.mesh_base(list(read(MESH)))
    first, again, other = (pairs(mining.mine(base, Mining(max_rounds=1, cluster_size=3, seed=s))) for s in (1, 1, 2))
    assert first == again != other


@real_data
def test_clustering_recovers_most_of_meshs_rules():
    base = rules.mesh_base(list(read(DATA / "mesh/desc2024.xml.gz")))
    every, found = pairs(mining.one_to_one(base, Mining())), pairs(mining.mine(base, Mining()))
    assert len(every) == 379_909
    assert found.keys() <= every.keys()
    assert len(found) >= 0.9 * len(every)
