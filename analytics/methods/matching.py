"""A batch of articles matched against a vocabulary: what every annotation method starts from."""

import pickle
import re
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.mesh.vocabulary import Vocabulary
from analytics.text import language, lexicon, roles
from analytics.text.bags import KEYS, Occurrences, bags
from analytics.text.batch import Batch
from analytics.text.sentences import BODY, TITLE
from analytics.text.words import hash64
from loaders.records import Article

# The ways in which a text can name a heading: anywhere, in its title, or by all its words in one sentence.
CONDITIONS = ("matched", "in title", "covered")
MATCHED, IN_TITLE, COVERED = range(3)  # their places

_FINGERPRINTED = 1_000  # characters of an abstract; exports differ most at its end, where they add a copyright
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_MOST_KEYWORDS = 30  # authors give about five; a longer list is a database's own indexing
_COVERED_NAMES = 25  # kept for each sentence
_LEAST_COVERAGE = 0.66  # two words of three


@cache
def _idioms() -> lexicon.Table:
    return lexicon.Table.of(((idiom, 0, lexicon.NAME) for idiom in lexicon.IDIOMS), exact=False)


def _fingerprint(article: Article) -> int:
    """A hash of the text's first letters and digits, by which a model knows an article that it learned from."""
    text = f"{article.title} {(article.abstract or article.body)[:_FINGERPRINTED]}"
    return hash64(_NOT_ALPHANUMERIC.sub("", text.lower()))


def fingerprints(articles: Sequence[Article]) -> Array:
    return np.array([_fingerprint(article) for article in articles], np.uint64)


def pmids(articles: Sequence[Article]) -> Array:
    return np.array([int(article.pmid or 0) for article in articles], np.int32)


@dataclass
class ArticleFeatures:
    """What models learn from, without the text: a row for each article."""

    fingerprints: Array
    pmids: Array  # 0 for an article without one
    bags: Matrix
    conditions: Matrix  # a column for each heading under each of CONDITIONS in turn

    def __len__(self) -> int:
        return len(self.fingerprints)

    def where(self, rows: Array) -> "ArticleFeatures":
        return ArticleFeatures(self.fingerprints[rows], self.pmids[rows], self.bags[rows], self.conditions[rows])

    @staticmethod
    def join(parts: Sequence["ArticleFeatures"], headings: int) -> "ArticleFeatures":
        return ArticleFeatures(
            np.concatenate([np.zeros(0, np.uint64), *(part.fingerprints for part in parts)]),
            np.concatenate([np.zeros(0, np.int32), *(part.pmids for part in parts)]),
            arrays.stack([part.bags for part in parts], KEYS),
            arrays.stack([part.conditions for part in parts], headings * len(CONDITIONS)),
        )


def _without_lexicon(batch: Batch) -> Batch:
    stripped = copy(batch)
    stripped.lexicon = None
    return stripped


class MatchedBatch:
    """Articles with the headings that their words name. Matrices have a row an article and a column a heading.

    A *hit* is a match together with one heading that it names or, for a supplementary concept, maps to.
    `hits`, `hit_heading`, `hit_sentence`, `hit_owner` (the article) and `hit_zone` have an entry for each.
    """

    def __init__(self, articles: Sequence[Article], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.batch = Batch(articles, vocabulary.lexicon)
        self.shape = (len(articles), vocabulary.size)
        self.has_text = np.bincount(self.batch.token_owner, minlength=len(articles)) > 0
        mapped = vocabulary.mapped[self.batch.matches.term]
        self.hits = self.batch.matches.where(arrays.row_ids(mapped))
        self.hit_heading = mapped.indices
        self.hit_sentence = self.batch.tokens.sentence[self.hits.first]
        self.hit_owner = self.batch.owner[self.hit_sentence]
        self.hit_zone = self.batch.reading_zone[self.hit_sentence]

    def frozen(self) -> bytes:
        """With all that has been worked out so far, but without the vocabulary. Only our own processes read it."""
        stored = copy(self)
        stored.batch = _without_lexicon(self.batch)
        stored.keywords = _without_lexicon(self.keywords)
        del stored.vocabulary
        return pickle.dumps(stored, pickle.HIGHEST_PROTOCOL)

    @staticmethod
    def thawed(frozen: bytes, vocabulary: Vocabulary) -> "MatchedBatch":
        matched: MatchedBatch = pickle.loads(frozen)
        matched.vocabulary = vocabulary
        matched.batch.lexicon = matched.keywords.lexicon = vocabulary.lexicon
        return matched

    @cached_property
    def readable(self) -> Array:
        """For each article, whether it has any text, and that text is English."""
        return self.has_text & language.english_articles(self.batch.articles)

    @cached_property
    def fingerprints(self) -> Array:
        return fingerprints(self.batch.articles)

    @cached_property
    def pmids(self) -> Array:
        return pmids(self.batch.articles)

    @cached_property
    def denied(self) -> Array:
        """For each token, whether an abstract says that it was absent or excluded. A title denies nothing."""
        scopes = self.batch.scopes
        return (scopes.absent | scopes.excluded) & (self.batch.zone[self.batch.tokens.sentence] != TITLE)

    @cached_property
    def asserted(self) -> Array:
        """For each token, whether it stands in a title or an abstract, and is neither denied nor part of an idiom."""
        tokens = self.batch.tokens
        asserted = (self.batch.reading_zone[tokens.sentence] != BODY) & ~self.denied
        for idioms in _idioms().scan(tokens, tokens.word):
            for first, last in zip(idioms.first.tolist(), idioms.last.tolist()):
                asserted[first : last + 1] = False
        return asserted

    @cached_property
    def hit_asserted(self) -> Array:
        return (self.hit_zone != BODY) & ~self.denied[self.hits.first]

    @cached_property
    def direct(self) -> Array:
        """The asserted hits that name the heading itself, and are not part of a longer match."""
        return self.hit_asserted & (self.hits.term < self.vocabulary.size) & ~self.hits.nested

    @cached_property
    def keywords(self) -> Batch:
        """The authors' keywords as a batch of their own, in which each is a sentence."""
        as_articles = [Article(sentences=article.keywords[:_MOST_KEYWORDS]) for article in self.batch.articles]
        return Batch(as_articles, self.vocabulary.lexicon)

    @cached_property
    def occurrences(self) -> Occurrences:
        return Occurrences(self.batch, self.vocabulary.id_hashes, self.asserted)

    @cached_property
    def keyword_occurrences(self) -> Occurrences:
        return Occurrences(self.keywords, self.vocabulary.id_hashes, np.ones(len(self.keywords.tokens), bool))

    @cached_property
    def bags(self) -> Matrix:
        return bags(self.batch, self.occurrences, self.keyword_occurrences)

    @cached_property
    def roles(self) -> Array:
        """The role of each sentence."""
        return roles.shipped().predict(self.batch)

    @cached_property
    def stems(self) -> Matrix:
        """Sentences by the stems of the headings' names."""
        return self.vocabulary.name_index.sentence_stems(self.batch.tokens)

    @cached_property
    def asserted_stems(self) -> Matrix:
        return self.vocabulary.name_index.sentence_stems(self.batch.tokens, self.asserted)

    def by_article(self, weights: Array) -> Matrix:
        """A matrix that sums sentences, weighted, into their articles."""
        weighted = np.flatnonzero(weights)
        return arrays.matrix(self.batch.owner[weighted], weighted, weights[weighted], (self.shape[0], len(weights)))

    def count(self, which: Array) -> Matrix:
        """How many of the chosen hits each article has for each heading."""
        return arrays.matrix(self.hit_owner[which], self.hit_heading[which], 1, self.shape)

    def largest(self, which: Array, values: Array) -> Matrix:
        """The largest value among the chosen hits of each article and heading."""
        return arrays.max_cells(self.hit_owner[which], self.hit_heading[which], values[which], self.shape)

    @cached_property
    def sentence_coverage(self) -> Matrix:
        """The largest share of a heading's name that one sentence holds, in any order."""
        found = self.vocabulary.name_index.coverage(self.asserted_stems, _COVERED_NAMES, _LEAST_COVERAGE)
        article = self.batch.owner[arrays.row_ids(found)]
        return arrays.max_cells(article, found.indices, found.data, self.shape)

    @cached_property
    def conditions(self) -> list[Matrix]:
        """For each of CONDITIONS, a 1 where the article names the heading in that way."""
        coverage = self.sentence_coverage
        return [
            arrays.binary(self.count(self.hit_asserted & ~self.hits.nested)),
            arrays.binary(self.count((self.hit_zone == TITLE) & ~self.hits.nested)),
            arrays.with_values(coverage, (coverage.data > 0.99).astype(np.float32)),
        ]

    def article_features(self) -> ArticleFeatures:
        return ArticleFeatures(self.fingerprints, self.pmids, self.bags, sparse.hstack(self.conditions, format="csr"))
