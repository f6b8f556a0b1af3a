"""Finds the terms that statements are about, each with its type.

Candidates come from MeSH's own names, from variants of them, and from synonyms learned from annotated abstracts.
A classifier then judges each chemical and disease in its context.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from analytics import arrays
from analytics.arrays import Array
from analytics.mesh.vocabulary import Vocabulary
from analytics.statements import term_types
from analytics.statements.extraction import variants
from analytics.statements.extraction.linear import Classifier, Features
from analytics.statements.term_types import CHEMICAL, DISEASE, OTHER, PROTEIN, SUBSTANCE
from analytics.text.batch import Batch
from analytics.text.lexicon import ABBREVIATION, COORDINATION, NAME, SYNONYM, Entry, Lexicon, Matches
from analytics.text.shorthand import with_abbreviations, with_coordinations
from analytics.text.tokens import NUMBER, chain
from analytics.text.words import hash64

# Kinds of match, beside those of the lexicon.
LEARNED = 10
VARIANT = 11

_LEAST_PROBABILITY = 0.45  # the best F1 in cross-validation on the training abstracts


class Mentions(NamedTuple):
    """Runs of tokens that name terms, in the order of the text. A nested one lies inside a longer one."""

    first: Array
    last: Array
    term: Array
    type: Array
    nested: Array
    probability: Array

    def where(self, keep: Array) -> "Mentions":
        return Mentions(*(column[keep] for column in self))


def _lies_inside_another(first: Array, last: Array, covers: Array) -> Array:
    """For runs sorted by start and then longest first: whether one of those that `covers` picks is longer around it."""
    opens_span = (np.diff(first, prepend=-1) != 0) | (np.diff(last, prepend=-1) != 0)
    reach = np.maximum.accumulate(np.where(covers, last, -1))
    reach_before = np.append(-1, reach[:-1])[: len(first)]
    span_start = np.flatnonzero(opens_span)[np.cumsum(opens_span) - 1]
    return reach_before[span_start] >= last


def _in_order(found: Matches) -> Matches:
    """Each term once for each span, with the kind that came first, and with `nested` worked out anew."""
    found = found.where(np.lexsort((found.term, -found.last, found.first)))
    repeats = np.all([np.diff(column, prepend=-1) == 0 for column in (found.first, found.last, found.term)], axis=0)
    found = found.where(~repeats)
    return found._replace(nested=_lies_inside_another(found.first, found.last, found.kind != COORDINATION))


class Recogniser:
    def __init__(self, vocabulary: Vocabulary, synonyms: Mapping[str, str]) -> None:
        """`synonyms` gives the id of a term for each learned spelling. Those that MeSH lacks are left out."""
        self.vocabulary = vocabulary
        self.types = term_types.term_types(vocabulary)
        self.general = term_types.is_general(vocabulary)
        self.lexicon = Lexicon.of([*self._learned(synonyms), *self._variants()])

    def _learned(self, synonyms: Mapping[str, str]) -> Iterator[Entry]:
        wanted = np.array([hash64(term_id) for term_id in synonyms.values()], np.uint64)
        present = np.flatnonzero(np.isin(self.vocabulary.id_hashes, wanted)).tolist()
        number = {self.vocabulary.ids[term]: term for term in present}
        for spelling, term_id in synonyms.items():
            if term_id in number:
                yield spelling, number[term_id], LEARNED

    def _variants(self) -> Iterator[Entry]:
        names = self.vocabulary.names
        for term_id, symbols in variants.EVERYDAY_SYMBOLS.items():
            if term_id in self.vocabulary.number:
                yield from ((symbol, self.vocabulary.number[term_id], VARIANT) for symbol in symbols.split())
        for term in np.flatnonzero(self.types[: self.vocabulary.size] == DISEASE).tolist():
            yield from ((spelling, term, VARIANT) for spelling in variants.of_disease(names[term]))
        for term in np.flatnonzero(self.types == PROTEIN).tolist():
            if names[term].startswith("MIRN"):
                yield from ((spelling, term, VARIANT) for spelling in variants.of_microrna(names[term]))

    def candidates(self, batch: Batch) -> Matches:
        of_mesh = batch.matches.where(batch.matches.kind != ABBREVIATION)
        added = with_coordinations(self.lexicon.match(batch.tokens), batch.tokens, self.lexicon)
        for first, last, term in variants.of_symbols(batch.tokens, self.vocabulary.lexicon.words):
            is_new_protein = (self.types[term] == PROTEIN) & ~np.isin(first, added.first)
            added = Matches.join([added, Matches.of_kind(VARIANT, first, last, term).where(is_new_protein)])

        # Where MeSH itself names a span, that stands, unless we know it as a disease: "depression".
        width = len(batch.tokens) + 1
        names_a_type = (self.types[of_mesh.term] == DISEASE) | (self.types[of_mesh.term] == CHEMICAL)
        spans = of_mesh.first.astype(np.int64) * width + of_mesh.last
        added_spans = added.first.astype(np.int64) * width + added.last
        is_learned_disease = (added.kind == LEARNED) & (self.types[added.term] == DISEASE)
        settled = np.where(is_learned_disease, np.isin(added_spans, spans[names_a_type]), np.isin(added_spans, spans))
        added = added.where(~settled)
        of_mesh = of_mesh.where(~np.isin(spans, added_spans[~settled]))

        found = _in_order(Matches.join([of_mesh, added]))
        spelled_out = with_abbreviations(found, batch.tokens, batch.token_owner)

        # A symbol with a number, such as "TAK1", is the protein even if MeSH lacks the long form that an article gives.
        is_numbered = (self.types[found.term] == PROTEIN) & (found.kind == VARIANT) & (found.last > found.first)
        is_numbered &= batch.tokens.has(NUMBER)[found.last] & ~np.isin(found.first, spelled_out.first)
        return _in_order(Matches.join([spelled_out, found.where(is_numbered)]))

    def is_judged(self, found: Matches) -> Array:
        """Which candidates the classifier has a say on."""
        return np.isin(self.types[found.term], (CHEMICAL, PROTEIN, SUBSTANCE, DISEASE))

    def features(self, batch: Batch, found: Matches) -> Features:
        tokens = batch.tokens
        vocabulary = self.vocabulary
        term_type = self.types[found.term]
        is_disease = term_type == DISEASE
        is_supplement = found.term >= vocabulary.size
        length = np.minimum(found.last - found.first, 3)
        spelling = chain(chain(tokens.word[found.first], tokens.word[found.last]), length.astype(np.uint64))
        before = np.maximum(found.first - 1, 0)
        after = np.minimum(found.last + 1, len(tokens) - 1)

        # How the article names the term elsewhere.
        keys = batch.token_owner[found.first].astype(np.int64) * len(vocabulary.ids) + found.term
        _, group, mentions = np.unique(keys, return_inverse=True, return_counts=True)
        is_plain = np.isin(found.kind, (NAME, SYNONYM)) & ~found.nested
        named_plainly = np.bincount(group, is_plain)[group] > 0

        features = Features(len(found.term))
        features.add("term", vocabulary.id_hashes[found.term], weight=1.5)
        features.add("spelling", spelling, vocabulary.id_hashes[found.term], weight=1.5)
        features.add("kind", term_type, found.kind, is_supplement)
        features.add("nested", term_type, found.nested, weight=2)
        features.add("length", term_type, length, found.kind)
        features.add("letters", term_type, np.minimum(tokens.end[found.last] - tokens.start[found.first], 12) // 2)
        features.add("last word", is_disease, tokens.word[found.last])
        features.add("word before", is_disease, tokens.word[before], weight=0.5)
        features.add("word after", is_disease, tokens.word[after], weight=0.5)
        features.add("gaps", is_disease, tokens.gap[found.first], tokens.gap[after])
        features.add("mentions", term_type, np.minimum(mentions[group], 4), named_plainly)
        headings = vocabulary.mapped[found.term]
        above = arrays.binary(headings @ vocabulary.ancestors)
        features.add("under", vocabulary.id_hashes[above.indices], rows=arrays.row_ids(above), weight=0.4)
        heading_rows = arrays.row_ids(headings)
        is_own = ~is_supplement[heading_rows]
        own = headings.indices[is_own]
        rows = heading_rows[is_own]
        narrower = np.diff(vocabulary.children.indptr)[own]
        features.add("breadth", term_type[rows], np.log2(narrower + 1), rows=rows)
        features.add("depth", term_type[rows], vocabulary.depth[own], rows=rows)
        return features

    def mentions(self, batch: Batch, classifier: Classifier) -> Mentions:
        found = self.candidates(batch)
        found = found.where(self.types[found.term] != OTHER)
        judged = self.is_judged(found)
        probability = np.ones(len(judged))
        probability[judged] = classifier.probabilities(self.features(batch, found.where(judged)))
        accepted = judged & (probability >= _LEAST_PROBABILITY)

        # A refused chemical is a broad class, such as "lipids". An accepted protein or class is a drug.
        term_type = self.types[found.term]
        is_disease = term_type == DISEASE
        term_type = np.where(term_type == CHEMICAL, SUBSTANCE, term_type)
        term_type = np.where(accepted & ~is_disease, CHEMICAL, term_type)
        is_doubtful = (self.types[found.term] == CHEMICAL) & (found.term >= self.vocabulary.size)
        keep = accepted | ~(is_disease | is_doubtful | found.nested | self.general[found.term])
        return Mentions(found.first, found.last, found.term, term_type, found.nested, probability).where(keep)
