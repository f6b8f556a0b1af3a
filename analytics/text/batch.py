"""A batch of articles, split, tokenised and matched once for everything that reads it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from analytics.arrays import Array
from analytics.text.lexicon import Lexicon, Matches
from analytics.text.sentences import ABSTRACT, BODY, sentences_of
from analytics.text.shorthand import with_abbreviations, with_coordinations
from analytics.text.tokens import Tokens
from loaders.records import Article

_STAND_IN = 12  # sentences of the body that stand in for a missing abstract


class Batch:
    """`owner`, `position` and `zone` give each sentence's article, its place there, and its part."""

    def __init__(self, articles: Sequence[Article], lexicon: Lexicon | None = None) -> None:
        """Only `matches` needs the lexicon."""
        self.articles, self.lexicon = articles, lexicon
        split = [sentences_of(article) for article in articles]
        self.sentences = [sentence for sentences in split for sentence in sentences]
        self.bounds = np.cumsum([0, *map(len, split)])
        self.owner = np.repeat(np.arange(len(articles)), np.diff(self.bounds))
        self.position = np.arange(len(self.sentences)) - self.bounds[self.owner]
        self.zone = np.array([sentence.zone for sentence in self.sentences], np.int8)
        self.tokens = Tokens([sentence.text for sentence in self.sentences])
        self.token_owner = self.owner[self.tokens.sentence]

    def __len__(self) -> int:
        return len(self.articles)

    @cached_property
    def matches(self) -> Matches:
        """The MeSH terms in the text, in its order."""
        assert self.lexicon
        found = with_abbreviations(self.lexicon.match(self.tokens), self.tokens, self.token_owner)
        found = with_coordinations(found, self.tokens, self.lexicon)
        return found.where(np.argsort(found.first, kind="stable"))

    @cached_property
    def reading_zone(self) -> Array:
        """`zone`, with the start of a body as the abstract of an article that has none."""
        has_abstract = np.bincount(self.owner, self.zone == ABSTRACT, len(self)) > 0
        stands_in = (self.zone == BODY) & ~has_abstract[self.owner] & (self.position <= _STAND_IN)
        return np.where(stands_in, ABSTRACT, self.zone)

    def of_article(self, index: int) -> slice:
        """Where an article's sentences are."""
        return slice(self.bounds[index], self.bounds[index + 1])
