import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays as dense_arrays
from scipy import sparse

from analytics import arrays
from analytics.departures import Departures
from analytics.scratch import Scratch
from analytics.statements.term_ids import HashedIds, TermIds

matrices = dense_arrays(np.float32, st.tuples(st.integers(1, 8), st.integers(1, 8)), elements=st.integers(-1, 4))
shard_sizes = st.integers(1, 20)


@pytest.fixture(scope="module", params=["memory", "disk"])
def folder(request, tmp_path_factory):
    return tmp_path_factory.mktemp("scratch") if request.param == "disk" else None


@given(dense=matrices, cells=shard_sizes)
def test_a_transpose_in_shards_is_the_transpose(folder, dense, cells):
    scratch = Scratch(folder, cells)
    pages = scratch.pages(scratch.blocks_of(sparse.csr_matrix(dense)))
    transposed = scratch.stacked(scratch.transposed(pages, dense.shape[1]), dense.shape[0])
    assert transposed.toarray().tolist() == dense.T.tolist()
    assert not folder or list(folder.iterdir()) == []


@given(pages=st.lists(st.lists(st.text("abé:p", min_size=1, max_size=3))), cells=shard_sizes)
def test_terms_get_the_same_numbers_in_any_order_and_any_shards(folder, pages, cells):
    terms = TermIds.of(["D2", "D1"], list(map(HashedIds.of, pages)), Scratch(folder, cells))
    all_ids = [term for page in pages for term in page]
    assert list(terms) == list(TermIds.of(["D2", "D1"], [HashedIds.of(reversed(all_ids))], Scratch()))
    assert list(terms)[:2] == ["D2", "D1"]
    assert sorted(terms) == sorted({"D1", "D2", *all_ids})
    assert terms.numbers([*terms, "absent"]) == {term: number for number, term in enumerate(terms)}
    assert terms.is_mesh.tolist() == [not term.startswith("p:") for term in terms]


@given(matrices, st.integers(1, 9))
def test_the_top_of_a_row_is_its_largest_positive_values(dense, k):
    top = arrays.top_of_rows(sparse.csr_matrix(dense), k).toarray()
    assert (top[top != 0] == dense[top != 0]).all()
    for whole, kept in zip(dense, top):
        assert sorted(kept[kept != 0]) == sorted(whole[whole > 0])[-k:]


@given(st.lists(st.tuples(st.integers(0, 3), st.floats(width=32, allow_nan=False))))
def test_ranks_equal_sorting(pairs):
    groups = np.array([group for group, _ in pairs], int)
    scores = np.array([score for _, score in pairs])
    expected = [
        sum(g == group and (s > score or (s == score and j < i)) for j, (g, s) in enumerate(pairs))
        for i, (group, score) in enumerate(pairs)
    ]
    assert arrays.ranks(groups, scores).tolist() == expected


def test_departures_follow_an_article_through_several_ids():
    first = Departures({"doi": "pmc", "gone": ""}, {"doi": "pmc", "twin": "pmc"})
    both = first.followed_by(Departures({"pmc": "7"}, {"pmc": "7"}))
    assert [both.present_id(key) for key in ("doi", "gone", "twin", "other")] == ["7", "", "twin", "other"]
    assert both.listed_id("twin") == "7"
