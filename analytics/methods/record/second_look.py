"""A second look at each qualifier that the headings' network finds possible.

That network has an output for each qualifier, and trusts what it remembers of a heading too much. This one has a single
output for all qualifiers. It learns, on topics that the first never saw, how to weigh its answer against the words.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from analytics.arrays import Array
from analytics.methods.ranker.network import Network, probability
from analytics.methods.record.headings import HeadingFeatures
from analytics.methods.record.inputs import ARTICLE_SCALE, SENTENCE_SCALE, TODAY, check_names
from analytics.methods.record.usage import Usage

_POSSIBLE = 0.04  # the first probability from which a qualifier is looked at again; two or three for a heading
_SURE = 0.999  # keeps logits finite
_FIRST_LOOK_EXAMPLES = 3  # the first probability counts as so many uses of the heading, where it has few
_HIDDEN = (24, 12)
_EPOCHS = 6


class WordScores(NamedTuple):
    """The linear models' scores, as pairs of an article and a heading by qualifiers."""

    article: Array
    sentences: Array  # those about the heading
    kind: Array  # of the article, by the model for the heading's kind


class Cells(NamedTuple):
    """The possible qualifiers of some pairs, a row each."""

    pair: Array
    qualifier: Array
    names: list[str]
    numbers: Array

    @staticmethod
    def of(features: HeadingFeatures, words: WordScores, first: Array, major: Array, usage: Usage) -> "Cells":
        """`first` and `major` are the probabilities of the qualifiers and of the star, by the headings' network."""
        first = first * features.allowed
        pair, qualifier = np.nonzero(first >= _POSSIBLE)
        own = first[pair, qualifier]
        uses, with_qualifier = usage.counts(features.known_row[pair], qualifier)
        share = (with_qualifier + _FIRST_LOOK_EXAMPLES * own) / (uses + _FIRST_LOOK_EXAMPLES)
        numbers = {
            "first look": _scaled_logit(own),
            "article's words": ARTICLE_SCALE * words.article[pair, qualifier],
            "sentences' words": SENTENCE_SCALE * words.sentences[pair, qualifier],
            "words for the kind": ARTICLE_SCALE * words.kind[pair, qualifier],
            "share of the heading's uses": _scaled_logit(share),
            "heading's uses": np.log1p(uses) / 3,
            "sum of first looks": first.sum(axis=1)[pair],
            "best first look": first.max(axis=1)[pair],
            "best by article's words": ARTICLE_SCALE * (words.article * features.allowed).max(axis=1)[pair],
            "best by sentences' words": SENTENCE_SCALE * (words.sentences * features.allowed).max(axis=1)[pair],
            "star": _scaled_logit(major[pair]),
        }
        for name in ("mentions", "mentions in title", "name covered by sentences"):
            numbers[name] = features.numbers[name][pair]
        return Cells(pair, qualifier, list(numbers), np.array(list(numbers.values()), np.float32).T)


class Lesson(NamedTuple):
    """Cells of indexed articles, and for each the practice, the right answer and a weight."""

    cells: Cells
    practice: Array
    labels: Array
    weights: Array


@dataclass
class SecondLook:
    features: list[str]  # the practice follows them
    network: Network

    @staticmethod
    def fit(lessons: Sequence[Lesson]) -> "SecondLook":
        numbers = np.vstack([np.hstack([each.cells.numbers, each.practice], dtype=np.float32) for each in lessons])
        labels = np.concatenate([each.labels for each in lessons])
        weights = np.concatenate([each.weights for each in lessons])
        return SecondLook(lessons[0].cells.names, Network.fit(numbers, labels, weights, _HIDDEN, _EPOCHS))

    def probabilities(self, cells: Cells) -> Array:
        """For each cell, that the heading takes the qualifier if it is right: the mean for today's practices."""
        check_names(cells.names, self.features)
        answers = []
        for practice in TODAY:
            numbers = np.hstack([cells.numbers, np.tile(practice, (len(cells.pair), 1))], dtype=np.float32)
            answers.append(probability(self.network.logits(numbers)))
        return np.mean(answers, axis=0)


def _scaled_logit(probabilities: Array) -> Array:
    return logit(probabilities.clip(1 - _SURE, _SURE)) / 2
