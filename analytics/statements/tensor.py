"""The corpus tensor, its weighting, and its perspectives as labelled sparse matrices."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix

RELATED_TO = "related_to"
PERSPECTIVES = ("s/<p,o>", "o/<p,s>", "p/<s,o>", "<p,o>/s", "<p,s>/o", "<s,o>/p")


class Counts(NamedTuple):
    """What `f` may know of the statements: parallel arrays, with an entry for each."""

    mass: Array  # the sum over sources of w(d)·g[s,p,o,d]
    sources: Array  # how many sources hold the statement
    pmi: Array


Rate = Callable[[Counts], Array | float]  # f
Combine = Callable[[Array, Any], Array]  # a

RATES: dict[str, Rate] = {
    "pmi": lambda counts: counts.pmi,
    "frequency": lambda counts: 1 / (counts.mass.sum(dtype=np.float64) or 1),
    "count": lambda counts: 1.0,
}


def pmi(n: Array, subject_total: Array, object_total: Array, total: float) -> Array:
    """log(n·N / (r_s·r_o)), clipped at 0."""
    return np.maximum(np.log(n * (total / (subject_total * object_total))), 0)


def weigh(counts: Counts, f: str | Rate, a: Combine = np.multiply) -> Array:
    """c = a(mass, f)."""
    if isinstance(f, str) and f not in RATES:
        raise ValueError(f"no weighting {f!r}; choose from {', '.join(RATES)}")
    return a(counts.mass, (RATES[f] if isinstance(f, str) else f)(counts))


@dataclass
class Perspective:
    """A matrix, with a label for each row and column. A label is one name or a pair of names."""

    matrix: Matrix
    rows: list[Any]
    columns: list[Any]

    def transposed(self) -> "Perspective":
        return Perspective(sparse.csr_matrix(self.matrix.T), self.columns, self.rows)

    def cosine(self, first: Any, second: Any) -> float:
        pair = arrays.unit_rows(self.matrix[[self.rows.index(first), self.rows.index(second)]])
        return float(pair[0].multiply(pair[1]).sum())

    def reduced(self, dimensions: int, method: str = "svd", seed: int = 0) -> Array:
        """A short dense vector for each row, by truncated SVD or, for "random", random indexing."""
        if method == "random":
            return random_indexing(self.matrix, dimensions, np.random.default_rng(seed))
        if method != "svd":
            raise ValueError(f"no reduction {method!r}; choose svd or random")
        from sklearn.utils.extmath import randomized_svd

        left, strengths, _ = randomized_svd(self.matrix, dimensions, random_state=seed)
        return left * strengths


def random_indexing(m: Matrix, dimensions: int, rng: np.random.Generator) -> Array:
    """Each column gets a sparse random vector of ±1, and a row is the weighted sum of its columns'."""
    columns = m.shape[1]
    filled = 16  # values that are not 0 in each random vector
    signs = rng.choice([-1.0, 1.0], columns * filled) / np.sqrt(filled)
    places = rng.integers(dimensions, size=columns * filled)
    index = arrays.matrix(np.repeat(np.arange(columns), filled), places, signs, (columns, dimensions))
    return (m @ index).toarray()


@dataclass
class Tensor:
    """c[s[i], p[i], o[i]] = values[i], where s and o number `terms` and p numbers `predicates`."""

    terms: Sequence[str]
    predicates: Sequence[str]
    s: Array
    p: Array
    o: Array
    values: Array

    @staticmethod
    def of(cells: Iterable[tuple[str, str, str, float]]) -> "Tensor":
        """From (subject, predicate, object, weight)."""
        cells = list(cells)
        terms = sorted({cell[0] for cell in cells} | {cell[2] for cell in cells})
        predicates = sorted({cell[1] for cell in cells})
        term_number = {term: i for i, term in enumerate(terms)}
        predicate_number = {predicate: i for i, predicate in enumerate(predicates)}
        return Tensor(
            terms,
            predicates,
            s=np.array([term_number[cell[0]] for cell in cells], int),
            p=np.array([predicate_number[cell[1]] for cell in cells], int),
            o=np.array([term_number[cell[2]] for cell in cells], int),
            values=np.array([cell[3] for cell in cells], float),
        )

    def cells(self) -> Iterable[tuple[str, str, str, float]]:
        for s, p, o, value in zip(self.s.tolist(), self.p.tolist(), self.o.tolist(), self.values.tolist()):
            yield self.terms[s], self.predicates[p], self.terms[o], value

    def perspective(self, name: str = "s/<p,o>") -> Perspective:
        """One index as the rows, and the pairs of the other two that occur as the columns."""
        name = name.replace(" ", "").lower()
        if name not in PERSPECTIVES:
            raise ValueError(f"no perspective {name!r}; choose from {', '.join(PERSPECTIVES)}")
        if name.startswith("<"):
            pair, single = name.split("/")
            return self.perspective(f"{single}/{pair}").transposed()
        row_axis, first_axis, second_axis = (self._axis(letter) for letter in name if letter in "spo")
        width = len(second_axis.labels)
        rows, row = np.unique(row_axis.numbers, return_inverse=True)
        pairs, column = np.unique(first_axis.numbers * width + second_axis.numbers, return_inverse=True)
        return Perspective(
            matrix=arrays.matrix(row, column, self.values, (len(rows), len(pairs)), np.float64),
            rows=[row_axis.labels[i] for i in rows.tolist()],
            columns=[(first_axis.labels[i // width], second_axis.labels[i % width]) for i in pairs.tolist()],
        )

    def _axis(self, letter: str) -> "_Axis":
        numbers = {"s": self.s, "p": self.p, "o": self.o}[letter]
        return _Axis(numbers.astype(np.int64), self.predicates if letter == "p" else self.terms)


class _Axis(NamedTuple):
    numbers: Array  # of each cell
    labels: Sequence[str]  # of each number


class SourceCell(NamedTuple):
    """A cell of the source tensor: what one source says. A denial is in the predicate: "not causes"."""

    subject: str
    predicate: str
    object: str
    source: str
    weight: float  # w·g
    hedged: bool = False
    confidence: float = 1.0


class Summed(NamedTuple):
    """Statements summed over their sources. Each list has an entry for each cell of the tensor."""

    tensor: Tensor
    counts: Counts
    sources: list[list[str]]
    hedged: list[bool]  # by every source
    confidence: list[float]  # the highest of any source


def sum_sources(cells: Iterable[SourceCell], f: str | Rate = "frequency", a: Combine = np.multiply) -> Summed:
    """From cells of the source tensor to those of the corpus tensor."""
    by_statement: dict[tuple[str, str, str], list[SourceCell]] = {}
    for cell in sorted(cells):
        by_statement.setdefault((cell.subject, cell.predicate, cell.object), []).append(cell)
    groups = list(by_statement.values())
    masses = [sum(cell.weight for cell in group) for group in groups]
    tensor = Tensor.of((*statement, mass) for statement, mass in zip(by_statement, masses))
    sources = [list(dict.fromkeys(cell.source for cell in group)) for group in groups]
    support = np.array(list(map(len, sources)), float)
    subject_totals = np.bincount(tensor.s, support)[tensor.s]
    object_totals = np.bincount(tensor.o, support)[tensor.o]
    counts = Counts(tensor.values, support, pmi(support, subject_totals, object_totals, support.sum()))
    tensor.values = weigh(counts, f, a)
    return Summed(
        tensor,
        counts,
        sources,
        hedged=[all(cell.hedged for cell in group) for group in groups],
        confidence=[max(cell.confidence for cell in group) for group in groups],
    )


def scale_to_text(tensor: Tensor, strongest_of_term: Array) -> None:
    """Multiply all of a tensor's weights by one factor, so that `related_to`, which is far more common, cannot
    swamp them: on average a statement then weighs as much as the strongest `related_to` of its subject.

    `strongest_of_term` has that weight for each of the tensor's terms.
    """
    strongest = strongest_of_term[tensor.s]
    if strongest.any() and tensor.values.any():
        tensor.values = tensor.values * (strongest[strongest > 0].mean() / tensor.values.mean())
