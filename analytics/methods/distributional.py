"""The first paper's annotation: basic, from similar terms, and extended, by MeSH's rules."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import ClassVar

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.mesh.vocabulary import Vocabulary
from analytics.methods.base import DEFAULT_LIMIT, Request
from analytics.methods.matching import MatchedBatch
from analytics.methods.suggestions import MOST_REASONS, Shortlist, Suggestion
from analytics.statements.rules import MeshRules, Rule, heading_rules
from analytics.text.mentions import PHRASE, mentions
from analytics.text.words import hash64

_BLOCK_BYTES = 2**26  # of the dense scores that are held at once
_STRONGEST = 200  # statements of a term on which reasons are judged


@dataclass
class Distribution:
    """s/<p,o> of the corpus tensor. The first `headings` rows are those of the vocabulary."""

    headings: int
    hashes: Array  # of the terms' ids, sorted
    row_of: Array  # for each of those
    rows: Matrix  # of unit length

    @cached_property
    def _of_headings(self) -> Matrix:
        return self.rows[: self.headings]

    @cached_property
    def _totals(self) -> Array:
        """Each term's similarity to all terms, summed. A term without statements is similar to itself."""
        return self.rows @ arrays.row_sums(self.rows.T) + (np.diff(self.rows.indptr) == 0)

    @cached_property
    def strongest(self) -> Matrix:
        return arrays.top_of_rows(self.rows, _STRONGEST)

    def scores(self, frequencies: Matrix, most: int, allowed: Array | None) -> Matrix:
        """(tf·C)·Cᵀ over its total, in dense blocks of a few articles."""
        step = int(np.clip(_BLOCK_BYTES // (4 * max(self.rows.shape[1], 1)), 4, 64))
        without_statements = np.diff(self._of_headings.indptr) == 0
        blocks = []
        for start in range(0, frequencies.shape[0], step):
            tf = frequencies[start : start + step]
            block = (self._of_headings @ (tf @ self.rows).T.toarray(order="C")).T
            block += tf[:, : self.headings].toarray() * without_statements
            block *= arrays.inverse(tf @ self._totals)[:, None]
            best = arrays.top_of_dense(block, most)
            if allowed is not None:
                best = best.maximum(arrays.top_of_dense(block * allowed, most))
            blocks.append(best)
        return arrays.stack(blocks, self.headings)


@dataclass
class _Terms:
    """The terms of a batch's articles that the corpus has, by article: an entry for each article and term."""

    article: Array
    row: Array  # in the Distribution
    count: Array
    ids: list[str]


class DistributionalMethod:
    """Basic annotation: each term of an article speaks for the headings that are similar to it."""

    needs: ClassVar[tuple[type, ...]] = (Distribution,)

    def __init__(self, distribution: Distribution) -> None:
        self.distribution = distribution

    def suggest(self, matched: MatchedBatch, request: Request) -> list[list[Suggestion]]:
        terms = self._terms(matched, request.parser)
        shape = (matched.shape[0], len(self.distribution.hashes))
        frequencies = arrays.matrix(terms.article, terms.row, terms.count, shape)
        scores = self.distribution.scores(frequencies, max(request.limit, DEFAULT_LIMIT), request.allowed)
        shortlist = Shortlist(matched, scores, request, model="distributional")
        self._add_reasons(shortlist, terms)
        return shortlist.lists()

    def _terms(self, matched: MatchedBatch, parser: str) -> _Terms:
        found = mentions(matched.batch, matched.vocabulary.ids, parser)
        ids = [key for terms in found for key in terms]
        article = np.repeat(np.arange(len(found)), list(map(len, found)))
        count = np.array([len(places) for terms in found for places in terms.values()], int)
        at = arrays.find(self.distribution.hashes, np.fromiter(map(hash64, ids), np.uint64, len(ids)))
        known = np.flatnonzero(at >= 0)
        rows = self.distribution.row_of[at[known]]
        return _Terms(article[known], rows, count[known], [ids[i] for i in known.tolist()])

    def _add_reasons(self, shortlist: Shortlist, terms: _Terms) -> None:
        """The terms that gave each heading most, judged on their strongest statements."""
        vocabulary = shortlist.matched.vocabulary
        strongest = self.distribution.strongest
        matched_terms = np.unique(shortlist.matched.batch.matches.term).tolist()
        names = {vocabulary.ids[term]: vocabulary.names[term] for term in matched_terms}
        term_bounds = terms.article.searchsorted(np.arange(shortlist.matched.shape[0] + 1))
        for (start, end), (first_term, end_term) in zip(pairwise(shortlist.bounds), pairwise(term_bounds)):
            rows = strongest[terms.row[first_term:end_term]]
            used, column = np.unique(rows.indices, return_inverse=True)
            rows = sparse.csr_matrix((rows.data, column, rows.indptr), shape=(rows.shape[0], len(used)))
            headings = strongest[shortlist.pairs.heading[start:end]][:, used]
            given = (headings @ rows.T).toarray() * terms.count[first_term:end_term]
            best = np.argsort(-given, axis=1, kind="stable")[:, :MOST_REASONS]
            place, rank = np.nonzero(np.take_along_axis(given, best, axis=1))
            givers = (terms.ids[first_term + i] for i in best[place, rank].tolist())
            shortlist.add("words", start + place, (names.get(key) or key.removeprefix(PHRASE) for key in givers))


class ExtendedMethod:
    """MeSH's rules fire on the recommended basic annotations; the headings they add come right after those."""

    needs: ClassVar[tuple[type, ...]] = (Distribution, MeshRules, Vocabulary)

    def __init__(self, distribution: Distribution, mined: MeshRules, vocabulary: Vocabulary) -> None:
        self.basic = DistributionalMethod(distribution)
        self.vocabulary = vocabulary
        self.by_first_atom: dict[str, list[Rule]] = defaultdict(list)
        for rule in heading_rules(mined.found, vocabulary, "mesh"):
            self.by_first_atom[rule.antecedent[0].object].append(rule)

    def suggest(self, matched: MatchedBatch, request: Request) -> list[list[Suggestion]]:
        lists = []
        for basic in self.basic.suggest(matched, replace(request, limit=max(request.limit, DEFAULT_LIMIT))):
            extended = self.extend(basic, request.rejected_rules)
            if request.allowed is not None:
                extended = [s for s in extended if request.allowed[self.vocabulary.number[s.id]]]
            lists.append(extended[: request.limit])
        return lists

    def extend(self, basic: list[Suggestion], rejected_rules: frozenset[str] = frozenset()) -> list[Suggestion]:
        chosen = {s.id: s for s in basic if s.recommended}
        fired = self._fired(chosen, rejected_rules)
        confidences = Counter({key: sum(rule.confidence for rule in rules) for key, rules in fired.items()})
        total = confidences.total()
        added = []
        for key, confidence in confidences.most_common():
            if key not in chosen:
                name = self.vocabulary.names[self.vocabulary.number[key]]
                rules = [rule.text for rule in fired[key]]
                added.append(Suggestion(key, name, round(confidence / total, 6), True, rules=rules, model="extended"))
        rest = [s for s in basic if not s.recommended and s.id not in fired]
        return [*chosen.values(), *added, *rest]

    def _fired(self, chosen: dict[str, Suggestion], rejected_rules: frozenset[str]) -> dict[str, list[Rule]]:
        """For each consequent heading, the rules whose whole antecedent is among the chosen."""
        fired: dict[str, list[Rule]] = defaultdict(list)
        for key in chosen:
            for rule in self.by_first_atom.get(key, ()):
                if rule.id not in rejected_rules and all(atom.object in chosen for atom in rule.antecedent):
                    for atom in rule.consequent:
                        fired[atom.object].append(rule)
        return fired
