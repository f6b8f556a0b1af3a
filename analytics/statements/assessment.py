"""What makes a mined rule worth reading: its lift, a test against chance, examples, and a plain sentence."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial, reduce
from itertools import islice

import numpy as np
from scipy import sparse
from scipy.special import bdtrc

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.mesh.vocabulary import Vocabulary
from analytics.statements import mining
from analytics.statements.mining import Found
from analytics.statements.predicates import in_words
from analytics.statements.rules import BEST_EACH, MOST_COMPOUND, Atom, Rule, describe
from analytics.text.checktags import TAGS

_EXAMPLES = 3  # and as many counter-examples
_ERROR_RATE = 0.05  # the usual level, here for all the pairs of atoms together (Bonferroni's correction)
_RESTATES = (None, "tree", "check tag")


@dataclass
class Base:
    """A matrix that rules were mined from, with what its rows and columns stand for."""

    name: str  # "mesh", "indexing" or "statements"
    matrix: Matrix
    rows: Sequence[str]  # as a reader knows them: an article's id, or a term's name
    atoms: Sequence[Atom]
    term_name: Callable[[str], str]


def _restatements(found: Found, base: Base, vocabulary: Vocabulary) -> Array:
    """For each rule, a place in _RESTATES.

    A rule restates the tree if each thing that it concludes is a broader form of one that it starts from.
    """
    if base.name == "mesh":
        return np.full(len(found.rows), _RESTATES.index("tree"))
    # A last entry stands for the padding of a side, which is -1.
    heading = np.array([vocabulary.number.get(atom.object or atom.subject, -1) for atom in base.atoms] + [-1])
    _, predicate = np.unique([atom.predicate for atom in base.atoms] + [""], return_inverse=True)
    follows = np.ones(len(found.rows), bool)
    for concluded in found.consequent.T:
        is_broader = concluded < 0
        for given in found.antecedent.T:
            comparable = (heading[given] >= 0) & (heading[concluded] >= 0) & (predicate[given] == predicate[concluded])
            above = arrays.cells(vocabulary.ancestors, heading[given][comparable], heading[concluded][comparable])
            is_broader[comparable] |= above > 0
        follows &= is_broader
    check_tags = [vocabulary.number[tag] for tag in TAGS if tag in vocabulary.number]
    has_check_tag = np.isin(heading[np.hstack([found.antecedent, found.consequent])], check_tags).any(axis=1)
    return np.select([has_check_tag, follows], [_RESTATES.index("check tag"), _RESTATES.index("tree")])


def best(found: Found, base: Base, vocabulary: Vocabulary) -> Found:
    """The best rules of each antecedent. Those that restate something compete apart, or they would win every place."""
    tells = _restatements(found, base, vocabulary) == 0
    return Found.join([mining.best(found.where(part), BEST_EACH, MOST_COMPOUND) for part in (tells, ~tells)])


def _listed(words: Sequence[str]) -> str:
    return " and ".join(words)


def _clause(atom: Atom, name: Callable[[str], str], variable: str) -> str:
    if not atom.predicate:
        return f"from {name(atom.subject)} to {name(atom.object)}"
    subject = name(atom.subject) if atom.subject else variable
    obj = name(atom.object) if atom.object else variable
    return f"{subject} {in_words(atom.predicate)} {obj}"


def sentence(rule: Rule, name: Callable[[str], str]) -> str:
    held = f"{rule.rows:,} of {round(rule.rows / rule.classical_confidence):,}"
    if rule.basis in ("indexing", "mesh"):
        given = _listed([name(atom.object) for atom in rule.antecedent])
        concluded = _listed([name(atom.object) for atom in rule.consequent])
        if rule.basis == "mesh":
            return f"Headings next to {given} in the tree are also next to {concluded} ({held})."
        return f"Articles indexed with {given} are also indexed with {concluded} ({held})."
    first, *others = rule.antecedent
    given = _listed([_clause(first, name, "something"), *(_clause(atom, name, "it") for atom in others)])
    concluded = _listed([_clause(atom, name, "it") for atom in rule.consequent])
    if not first.predicate:
        return f"A relation that holds {given} also holds {concluded} ({held})."
    return f"If {given}, then {concluded} too ({held})."


class _Rows:
    """Finds the rows of a matrix that hold some atoms."""

    def __init__(self, matrix: Matrix) -> None:
        self.by_atom = sparse.csr_matrix(matrix.T)
        self.count = cache(self._count)
        self._rows = self.by_atom.indices.data  # a view that gives plain integers, without a copy
        self._bounds = self.by_atom.indptr.tolist()

    def _size(self, atom: int) -> int:
        return self._bounds[atom + 1] - self._bounds[atom]

    def _holds(self, row: int, atoms: Sequence[int]) -> bool:
        for atom in atoms:
            end = self._bounds[atom + 1]
            place = bisect_left(self._rows, row, self._bounds[atom], end)
            if place == end or self._rows[place] != row:
                return False
        return True

    def _count(self, atoms: tuple[int, ...]) -> int:
        first, *others = (arrays.row(self.by_atom, atom)[0] for atom in atoms)
        return len(reduce(partial(np.intersect1d, assume_unique=True), others, first))

    def holding(self, atoms: Sequence[int]) -> Iterator[int]:
        rarest, *others = sorted(atoms, key=self._size)
        candidates = self._rows[self._bounds[rarest] : self._bounds[rarest + 1]]
        return (row for row in candidates if self._holds(row, others))

    def lacking(self, atoms: Sequence[int], among: Iterator[int]) -> Iterator[int]:
        return (row for row in among if not self._holds(row, atoms))


def assess(found: Found, base: Base, vocabulary: Vocabulary) -> list[Rule]:
    """The p-value is that of a one-sided binomial test, against how common the consequent is among all rows."""
    rows = _Rows(base.matrix)
    antecedents = [tuple(atom for atom in side if atom >= 0) for side in found.antecedent.tolist()]
    consequents = [tuple(atom for atom in side if atom >= 0) for side in found.consequent.tolist()]
    all_rows = max(int(np.count_nonzero(np.diff(base.matrix.indptr))), 1)
    chance = np.array([rows.count(side) for side in consequents]) / all_rows
    trials = np.round(found.rows / found.classical_confidence).astype(int)
    p_values = bdtrc(found.rows.astype(int) - 1, trials, chance)
    used_atoms = int(np.count_nonzero(np.diff(rows.by_atom.indptr)))
    level = _ERROR_RATE / max(used_atoms * (used_atoms - 1), 1)
    restates = _restatements(found, base, vocabulary)

    rules = []
    for i, rule in enumerate(describe(found, base.atoms, base.term_name, base.name)):
        examples = islice(rows.holding(antecedents[i] + consequents[i]), min(rule.rows, _EXAMPLES))
        exceptions = rows.lacking(consequents[i], rows.holding(antecedents[i]))
        counter_examples = islice(exceptions, min(int(trials[i]) - rule.rows, _EXAMPLES))
        rules.append(
            rule._replace(
                sentence=sentence(rule, base.term_name),
                lift=round(float(rule.classical_confidence / chance[i]), 3),
                p_value=float(f"{p_values[i]:.3g}"),
                significant=bool(p_values[i] < level),
                restates=_RESTATES[restates[i]],
                examples=[base.rows[row] for row in examples],
                counter_examples=[base.rows[row] for row in counter_examples],
            )
        )
    return rules
