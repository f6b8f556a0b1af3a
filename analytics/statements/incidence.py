"""The source tensor of a text corpus: which terms stand in which sentences of which articles."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.scratch import Scratch
from analytics.statements.term_ids import HashedIds, TermIds


class Mentioned(NamedTuple):
    """The terms of some articles, before the corpus has numbered them."""

    terms: HashedIds
    by_sentence: Matrix  # the articles' sentences by those terms
    sentence_counts: Array  # of each article, as far as its last mention

    @staticmethod
    def of(articles: Sequence[Mapping[str, Sequence[int]]]) -> "Mentioned":
        """Each article gives the positions of the sentences in which it has each term."""
        terms = HashedIds.of(chain.from_iterable(articles))
        column_of = {term: column for column, term in enumerate(terms.ids)}
        position_lists = [positions for article in articles for positions in article.values()]
        times = np.fromiter(map(len, position_lists), np.int32, len(position_lists))
        column = np.repeat(np.array([column_of[term] for article in articles for term in article], np.int32), times)
        article = np.repeat(np.repeat(np.arange(len(articles)), list(map(len, articles))), times)
        position = np.fromiter(chain.from_iterable(position_lists), np.int64)

        sentence_counts = np.zeros(len(articles), np.int64)
        np.maximum.at(sentence_counts, article, position + 1)
        first_sentence = np.cumsum(sentence_counts) - sentence_counts
        shape = (int(sentence_counts.sum()), len(terms.ids))
        by_sentence = arrays.matrix(first_sentence[article] + position, column, True, shape, bool)
        return Mentioned(terms, by_sentence, sentence_counts)

    @staticmethod
    def join(parts: Sequence["Mentioned"]) -> "Mentioned":
        """Of one part or more."""
        all_ids = [term for part in parts for term in part.terms.ids]
        all_hashes = np.concatenate([part.terms.hashes for part in parts])
        hashes, first_use, column = np.unique(all_hashes, return_index=True, return_inverse=True)
        columns = np.split(column, np.cumsum([len(part.terms.ids) for part in parts])[:-1])
        blocks = [arrays.widened(part.by_sentence, own, len(hashes)) for part, own in zip(parts, columns)]
        return Mentioned(
            terms=HashedIds([all_ids[place] for place in first_use.tolist()], hashes),
            by_sentence=arrays.stack(blocks, len(hashes)),
            sentence_counts=np.concatenate([part.sentence_counts for part in parts]),
        )


@dataclass
class Incidence:
    """Sentences are numbered through the whole corpus."""

    by_sentence: Matrix  # sentences by terms
    by_term: Matrix  # its transpose
    article: Array  # of each sentence
    first_sentence: Array  # of each article, which is its title
    weights: Array  # w, for each article
    is_mesh: Array  # for each term
    article_counts: Array  # how many articles mention each term
    pair_counts: Array  # how many terms each term's sentences hold in all

    @staticmethod
    def of(pages: Iterable[Mentioned], terms: TermIds, weights: Array, scratch: Scratch) -> "Incidence":
        """`pages` is read twice."""
        sentence_counts = np.concatenate([np.zeros(0, np.int64), *(page.sentence_counts for page in pages)])
        article = np.repeat(np.arange(len(sentence_counts), dtype=np.int32), sentence_counts)
        blocks = scratch.pages(
            arrays.widened(page.by_sentence, terms.numbers_of_hashes(page.terms.hashes), len(terms)) for page in pages
        )
        by_sentence = scratch.stacked(blocks, len(terms), bool)
        by_term = scratch.stacked(scratch.transposed(blocks, len(terms)), len(article), bool)

        terms_in_sentence = np.diff(by_sentence.indptr).astype(np.int64)
        article_counts = [np.zeros(0, np.int32)]
        pair_counts = [np.zeros(0, np.int64)]
        for shard in scratch.blocks_of(by_term):
            article_counts.append(np.diff(_in_articles(shard, article, len(weights)).indptr))
            pair_counts.append(shard @ terms_in_sentence)
        return Incidence(
            by_sentence=by_sentence,
            by_term=by_term,
            article=article,
            first_sentence=np.cumsum(sentence_counts) - sentence_counts,
            weights=weights,
            is_mesh=terms.is_mesh,
            article_counts=np.concatenate(article_counts),
            pair_counts=np.concatenate(pair_counts),
        )

    @property
    def terms(self) -> int:
        return self.by_term.shape[0]

    def in_articles(self, sentences: Matrix) -> Matrix:
        """From a matrix whose columns are sentences, to one with a 1 for each of their articles."""
        return _in_articles(sentences, self.article, len(self.weights))


def _in_articles(sentences: Matrix, article: Array, articles: int) -> Matrix:
    cells = (np.ones(sentences.nnz, bool), article[sentences.indices], sentences.indptr.copy())
    found = sparse.csr_matrix(cells, shape=(sentences.shape[0], articles))
    found.sum_duplicates()
    return found.astype(np.float32)
