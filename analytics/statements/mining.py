"""Rule mining by clustering, with the generalised support, on the columns ("atoms") of a matrix."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import ceil, sqrt

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.pair_rules import confident_pairs, frequent_pair_counts

DIMENSIONS = 64  # of the random projection in which atoms are clustered
QUIET_ROUNDS = 10  # the paper stops after so many rounds without a new rule
_LARGE_RULE_ROUNDS = 2  # rounds that also propose rules of three atoms and more
_CELLS_AT_ONCE = 4_000_000  # keeps one step's sparse products to tens of megabytes
_ROUNDING = 1e-9  # so that a confidence that equals the threshold passes it


@dataclass(frozen=True)
class Mining:
    """`max_size` counts the atoms on both sides of a rule; `min_rows`, the rows that hold them all."""

    min_confidence: float = 0.5
    min_rows: int = 1
    max_size: int = 3
    cluster_size: int = 30
    max_rounds: int = 20
    seed: int = 0


@dataclass
class Found:
    """Rules as parallel arrays. The two sides hold a row of atoms for each rule, padded with -1."""

    antecedent: Array
    consequent: Array
    support: Array  # the paper's generalised support
    confidence: Array  # from that support
    classical_confidence: Array  # the share of the antecedent's rows that hold the consequent too
    rows: Array  # how many rows hold both sides

    def columns(self) -> list[Array]:
        return list(vars(self).values())

    def where(self, keep: Array) -> "Found":
        return Found(*(column[keep] for column in self.columns()))

    @staticmethod
    def join(parts: list["Found"]) -> "Found":
        by_column = zip(*(part.columns() for part in parts))
        return Found(*map(np.concatenate, by_column))


def norm(m: Matrix) -> float:
    """‖M‖: the sum over rows of the mean of the row's non-zero values."""
    return float((arrays.row_sums(m) * arrays.inverse(np.diff(m.indptr))).sum())


class Supports:
    """Tests sets of atoms on the unreduced matrix."""

    def __init__(self, m: Matrix) -> None:
        m = arrays.with_values(m, m.data.astype(np.float64))
        self.norm = norm(m) or 1.0
        self.atoms = sparse.csr_matrix(m.T)
        self.squares = arrays.with_values(self.atoms, self.atoms.data**2)
        self.present = arrays.binary(self.atoms)
        self.sizes = np.diff(self.atoms.indptr)
        self.single = arrays.row_sums(self.atoms) / self.norm

    def of(self, sets: Array) -> tuple[Array, Array]:
        """The support of each row of atoms, and how many rows of the matrix hold them all."""
        if sets.shape[1] == 1:
            return self.single[sets[:, 0]], self.sizes[sets[:, 0]]
        support = np.zeros(len(sets))
        rows = np.zeros(len(sets), int)
        for part in arrays.budgeted(self.sizes[sets].sum(axis=1), _CELLS_AT_ONCE):
            shared = self.present[sets[part, 0]]
            for atoms in sets[part, 1:].T:
                shared = shared.multiply(self.present[atoms])
            rows[part] = np.diff(shared.indptr)
            met = np.flatnonzero(rows[part])
            total = sum(self.squares[atoms].multiply(shared[met]) for atoms in sets[part][met].T)
            support[part.start + met] = arrays.row_sums(sparse.csr_matrix(total).sqrt())
        return support / (self.norm * sets.shape[1]), rows

    def rules(self, sets: Array, options: Mining) -> Found:
        """The rules that split each set of atoms in two and pass the thresholds."""
        support, rows = self.of(sets)
        frequent = rows >= max(options.min_rows, 1)
        sets = sets[frequent]
        support = support[frequent]
        rows = rows[frequent]
        parts = []
        for left in _proper_subsets(sets.shape[1]):
            antecedent_support, antecedent_rows = self.of(sets[:, left])
            found = Found(
                antecedent=_padded(sets[:, left], options),
                consequent=_padded(np.delete(sets, left, axis=1), options),
                support=support,
                confidence=support / antecedent_support,
                classical_confidence=rows / antecedent_rows,
                rows=rows,
            )
            parts.append(found.where(found.confidence >= options.min_confidence - _ROUNDING))
        return Found.join(parts)


def _proper_subsets(size: int) -> Iterator[list[int]]:
    for members in range(1, size):
        yield from map(list, combinations(range(size), members))


def _padded(side: Array, options: Mining) -> Array:
    missing = options.max_size - 1 - side.shape[1]
    return np.pad(side, ((0, 0), (0, missing)), constant_values=-1)


def clusters(points: Array, size: int, rng: np.random.Generator) -> list[Array]:
    """Euclidean k-means in two levels, which costs √k where one level would cost k."""
    k = ceil(len(points) / size)
    found = []
    for coarse in _kmeans(points, round(sqrt(k)) if k > 8 else 1, rng):
        for fine in _kmeans(points[coarse], ceil(len(coarse) / size), rng):
            # Equal points cannot be told apart; a crowd of them is cut at random to bound its pairs.
            found += np.array_split(rng.permutation(coarse[fine]), ceil(len(fine) / (8 * size)))
    return [np.sort(cluster) for cluster in found]


def _kmeans(points: Array, k: int, rng: np.random.Generator) -> list[Array]:
    from scipy.cluster.vq import kmeans2

    if k <= 1:
        return [np.arange(len(points))] if len(points) else []
    with warnings.catch_warnings(action="ignore"):  # of empty clusters, which equal points cause
        # Careful seeding matters for a few clusters; for many, it costs more than another round.
        _, labels = kmeans2(points, k, iter=5, minit="++" if k <= 4 else "points", check_finite=False, seed=rng)
    order = np.argsort(labels, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(labels[order])) + 1)


def _reduced(vectors: Matrix, rng: np.random.Generator) -> Array:
    if vectors.shape[1] <= DIMENSIONS:
        return vectors.toarray()
    return vectors @ (rng.random((vectors.shape[1], DIMENSIONS), np.float32) - 0.5)


def _meeting_pairs(vectors: Matrix, groups: list[Array]) -> Array:
    """The pairs of each cluster that share a row; the others have no support."""
    group = np.empty(vectors.shape[0], np.int64)
    group[np.concatenate(groups)] = np.repeat(np.arange(len(groups)), list(map(len, groups)))
    atom = arrays.row_ids(vectors)
    _, column = np.unique(group[atom] * vectors.shape[1] + vectors.indices, return_inverse=True)
    apart = sparse.csr_matrix((vectors.data, column, vectors.indptr))
    return np.column_stack(sparse.triu(apart @ apart.T, 1).nonzero())


def _larger_sets(points: Array, cluster: Array, size: int, reach: int) -> Iterator[Array]:
    """Each atom, with each choice among the `reach` atoms of its cluster that lie nearest."""
    closeness = points[cluster] @ points[cluster].T
    np.fill_diagonal(closeness, np.inf)
    near = cluster[np.argsort(-closeness, axis=1, kind="stable")[:, : reach + 1]]
    for others in combinations(range(1, near.shape[1]), size - 1):
        yield np.sort(near[:, [0, *others]], axis=1)


def _proposed_sets(vectors: Matrix, points: Array, groups: list[Array], size: int, options: Mining) -> Array:
    """The sets of `size` atoms that one round's clusters suggest, a row for each."""
    proposed = [np.zeros((0, size), int)]
    if size == 2:
        proposed.append(_meeting_pairs(vectors, groups))
    else:
        for cluster in groups:
            proposed.extend(_larger_sets(points, cluster, size, options.max_size))
    return np.concatenate(proposed)


class _Tested:
    """Remembers the sets of atoms that earlier rounds proposed."""

    def __init__(self, atoms: int) -> None:
        self.atoms = np.int64(atoms)
        self.keys_by_size: dict[int, Array] = {}

    def add(self, sets: Array) -> Array:
        """Returns those of the sets that are new, each once."""
        size = sets.shape[1]
        known = self.keys_by_size.get(size, np.zeros(0, np.int64))
        keys, first = np.unique(sets @ self.atoms ** np.arange(size), return_index=True)
        new = arrays.find(known, keys) < 0
        self.keys_by_size[size] = np.sort(np.concatenate([known, keys[new]]), kind="stable")
        return sets[first[new]]


def mine(m: Matrix, options: Mining) -> Found:
    """Rules between the columns of `m`, until QUIET_ROUNDS add none or `max_rounds` have run."""
    from threadpoolctl import threadpool_limits

    if options.max_size < 2:
        raise ValueError("a rule has at least two atoms")
    supports = Supports(m)
    rng = np.random.default_rng(options.seed)
    frequent = np.flatnonzero(supports.sizes >= max(options.min_rows, 1))
    vectors = arrays.unit_rows(supports.atoms[frequent]).astype(np.float32)
    found = [supports.rules(np.zeros((0, 2), int), options)]
    tested = _Tested(len(frequent))
    quiet_rounds = 0
    for round_number in range(options.max_rounds if len(frequent) > 1 else 0):
        points = _reduced(vectors, rng)
        with threadpool_limits(1):  # sums in a fixed order, for the same clusters in every run
            groups = clusters(points, options.cluster_size, rng)
        quiet_rounds += 1
        largest = options.max_size if round_number < _LARGE_RULE_ROUNDS else 2
        for size in range(2, largest + 1):
            new_sets = tested.add(_proposed_sets(vectors, points, groups, size, options))
            rules = supports.rules(frequent[new_sets], options)
            found.append(rules)
            if len(rules.rows):
                quiet_rounds = 0
        if quiet_rounds >= QUIET_ROUNDS:
            break
    return Found.join(found)


def one_to_one(m: Matrix, options: Mining) -> Found:
    """Every rule between two atoms of a 0/1 matrix, by a sparse product.

    On such data the generalised support and confidence of a pair are the classical ones over √2.
    """
    together = frequent_pair_counts(m, options.min_rows)
    pairs = confident_pairs(together, options.min_rows, (options.min_confidence - _ROUNDING) * sqrt(2))
    left = arrays.row_ids(pairs)
    rows = pairs.data.astype(np.float64)
    classical = rows / together.diagonal()[left]
    return Found(
        antecedent=_padded(left[:, None].astype(int), options),
        consequent=_padded(pairs.indices[:, None].astype(int), options),
        support=rows / sqrt(2) / (norm(m) or 1),
        confidence=classical / sqrt(2),
        classical_confidence=classical,
        rows=rows.astype(int),
    )


def best(found: Found, each: int, most_compound: int) -> Found:
    """The `each` best rules of every antecedent; of those with several atoms, the `most_compound` best."""
    _, distinct = np.unique(np.hstack([found.antecedent, found.consequent]), axis=0, return_index=True)
    found = found.where(distinct)
    best_first = np.lexsort((-found.support.round(12), -found.confidence.round(9)))  # rounded, for stable ties
    found = found.where(best_first)
    _, antecedent = np.unique(found.antecedent, axis=0, return_inverse=True)
    rank = arrays.ranks(antecedent.ravel(), np.zeros(len(antecedent)))
    found = found.where(rank < each)
    compound = (found.antecedent[:, 1:] >= 0).any(axis=1)
    return found.where(~compound | (np.cumsum(compound) <= most_compound))
