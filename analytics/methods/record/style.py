"""How and where an article is written, which tells its publication type whatever its subject."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.methods.matching import MatchedBatch
from analytics.methods.record.network import KEYS
from analytics.methods.record.words import WordIndex, keys_of
from analytics.text import roles
from analytics.text.batch import Batch
from analytics.text.sentences import BODY
from analytics.text.tokens import FUNCTION, HARD, NUMBER, REPORTING, chain
from analytics.text.words import hash64

_MOST_PHRASES = 3_000
_MOST_JOURNALS = 10_000  # MEDLINE indexes about half as many today

# Each part's weight beside the article's words, whose vector has the length 1. They were tried on training articles.
_PHRASE_WEIGHT = 0.4
_JOURNAL_WEIGHT = 0.3
_SHAPE_WEIGHT = 0.2


class Style(NamedTuple):
    """A row for each article."""

    phrases: Matrix  # function words and words of reporting, alone and in pairs: "were", "has been", "here we"
    journal: Matrix  # some journals label their reviews as such, and some never do
    shape: Array

    @staticmethod
    def of(matched: MatchedBatch) -> "Style":
        return Style(_phrases(matched.batch), _journals(matched.batch), _shape(matched))

    @staticmethod
    def join(parts: list["Style"]) -> "Style":
        return Style(
            phrases=arrays.stack([part.phrases for part in parts], KEYS),
            journal=arrays.stack([part.journal for part in parts], KEYS),
            shape=np.vstack([part.shape for part in parts]),
        )


@dataclass
class StyleIndex:
    """The phrases and journals that the linear model of types knows, and the mean shape of an article."""

    phrases: WordIndex
    journals: WordIndex
    mean_shape: Array

    @staticmethod
    def fit(style: Style, article_weights: Array) -> "StyleIndex":
        return StyleIndex(
            phrases=WordIndex.fit(style.phrases, article_weights, _MOST_PHRASES),
            journals=WordIndex.fit(style.journal, article_weights, _MOST_JOURNALS),
            mean_shape=np.average(style.shape, axis=0, weights=article_weights),
        )

    def extended(self, word_vectors: Matrix, style: Style) -> Matrix:
        """The words keep their columns, so that their weights can be quoted as evidence."""
        parts = [
            word_vectors,
            _PHRASE_WEIGHT * self.phrases.vectors(style.phrases),
            _JOURNAL_WEIGHT * self.journals.vectors(style.journal),
            _SHAPE_WEIGHT * sparse.csr_matrix(style.shape - self.mean_shape),
        ]
        return sparse.hstack(parts, format="csr", dtype=np.float32)


def _phrases(batch: Batch) -> Matrix:
    tokens = batch.tokens
    is_used = tokens.has(FUNCTION | REPORTING) & (batch.reading_zone[tokens.sentence] != BODY)
    singles = np.flatnonzero(is_used)
    pairs = np.flatnonzero(is_used[:-1] & is_used[1:] & (tokens.gap[1:] < HARD))
    hashes = np.append(tokens.word[singles], chain(tokens.word[pairs], tokens.word[pairs + 1]))
    owners = batch.token_owner[np.append(singles, pairs)]
    return arrays.matrix(owners, keys_of(hashes), 1, (len(batch), KEYS)).log1p()


def _journals(batch: Batch) -> Matrix:
    names = [article.journal.lower() for article in batch.articles]
    stated = np.flatnonzero([bool(name) for name in names])
    hashes = np.array([hash64(names[owner]) for owner in stated], np.uint64)
    return arrays.matrix(stated, keys_of(hashes), 1, (len(batch), KEYS))


def _shape(matched: MatchedBatch) -> Array:
    """Numbers about the title and the abstract, scaled to vary about equally."""
    batch = matched.batch
    tokens = batch.tokens

    def total(of_sentences: Array | int) -> Array:
        return np.bincount(batch.owner, of_sentences * (batch.reading_zone != BODY), len(batch))

    sentences = total(1)
    numerals = np.bincount(tokens.sentence, tokens.has(NUMBER), len(batch.sentences))
    numbers = {
        "sentences": np.log(sentences) / 2,
        "words": np.log1p(total(tokens.lengths)),
        "numerals": np.log1p(total(numerals)) / 4,
        "words in title": np.log1p(tokens.lengths[batch.bounds[:-1]]),
        "has subtitle": [":" in article.title for article in batch.articles],
        "title asks": ["?" in article.title for article in batch.articles],
        "has sections": [len(article.sections) > 1 for article in batch.articles],
        "has methods": total(matched.roles == roles.METHODS) > 0,
        "has results": total(matched.roles == roles.RESULTS) > 0,
    }
    shares = [total(matched.roles == role) / sentences for role in range(len(roles.ROLES))]
    return np.column_stack([*numbers.values(), *shares]).astype(np.float32)
