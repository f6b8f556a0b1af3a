"""From an article's suggested headings to its whole suggested record."""

from dataclasses import dataclass, field

import numpy as np

from analytics import arrays
from analytics.arrays import Array
from analytics.mesh import qualifiers
from analytics.methods.matching import MatchedBatch
from analytics.methods.pairs import Pairs
from analytics.methods.record import inputs
from analytics.methods.record.evidence import WordEvidence
from analytics.methods.record.headings import HeadingFeatures
from analytics.methods.record.model import MAJOR, QUALIFIER, STARRED_QUALIFIER, RecordModel
from analytics.methods.record.results import QualifierSuggestion, TypeSuggestion
from analytics.methods.record.second_look import Cells, WordScores
from analytics.methods.record.style import Style
from analytics.methods.record.supplements import SupplementFeatures
from analytics.methods.record.words import Words
from analytics.methods.suggestions import MOST_REASONS, Suggestion

# An item is recommended from this probability on. A qualifier's own is multiplied by its heading's. A star's is
# multiplied by its heading's to a power above 1, because a heading that is right but doubtful is less often central.
# These numbers were chosen for F1 on held-out training articles, as docs/record.md describes.
QUALIFIER_THRESHOLD = 0.16
HEADING_POWER = 1.5
MAJOR_THRESHOLD = 0.22
SUPPLEMENT_THRESHOLD = 0.4
TYPE_THRESHOLD = 0.42
_STARRED_QUALIFIER_THRESHOLD = 0.5  # more likely than not

# Less likely items are not listed.
_LEAST_QUALIFIER = 0.15
_LEAST_SUPPLEMENT = 0.05
_LEAST_TYPE = 0.1
_MOST_QUALIFIERS = 5  # for a heading; NLM's indexers seldom give more than three
_MOST_SUPPLEMENTS = 15
_DIGITS = 3


@dataclass
class SuggestedRecord:
    """Each list is best first."""

    headings: list[Suggestion]
    supplements: list[Suggestion] = field(default_factory=list)
    publication_types: list[TypeSuggestion] = field(default_factory=list)


def complete(
    model: RecordModel, matched: MatchedBatch, lists: list[list[Suggestion]], allowed_terms: Array | None = None
) -> list[SuggestedRecord]:
    """Gives the headings their qualifiers and stars, in place, and adds supplementary concepts and types.

    The headings' scores must be probabilities. An article without English text gets only the types that it has.
    """
    completion = _Completion(model, matched)
    completion.add_qualifiers_and_stars(lists)
    return list(map(SuggestedRecord, lists, completion.supplements(allowed_terms), completion.publication_types()))


class _Completion:
    def __init__(self, model: RecordModel, matched: MatchedBatch) -> None:
        self.model = model
        self.matched = matched
        self.batch = matched.batch
        self.words = Words(self.batch)
        self.evidence = WordEvidence(self.words, model.linear.word_index)
        self.vectors = model.linear.word_index.vectors(self.words.by_article)
        practice = np.zeros((len(self.batch), len(inputs.PRACTICE)))  # the classifiers put today's in its place
        self.scores = model.linear.article_scores(self.vectors, Style.of(matched), practice)

    def add_qualifiers_and_stars(self, lists: list[list[Suggestion]]) -> None:
        suggestions = [suggestion for found in lists for suggestion in found]
        if not suggestions:
            return
        article = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        heading = np.array([self.matched.vocabulary.number[suggestion.id] for suggestion in suggestions])
        features = HeadingFeatures.of(
            self.matched, Pairs(article, heading, self.matched.shape), self.model.known_headings
        )
        word_scores = self.model.linear.word_scores(features, self.vectors, self.words.by_sentence, self.scores)
        outputs = self.model.headings.probabilities(inputs.for_headings(features, self.scores, word_scores.sentences))

        for suggestion, major_score, reasons in zip(suggestions, _rounded(outputs[:, MAJOR]), features.prominence()):
            suggestion.major_score = major_score
            suggestion.major = (
                suggestion.recommended and suggestion.score**HEADING_POWER * major_score >= MAJOR_THRESHOLD
            )
            suggestion.major_reasons = reasons
        self._add_qualifiers(suggestions, features, word_scores, outputs)

    def _add_qualifiers(
        self, suggestions: list[Suggestion], features: HeadingFeatures, word_scores: WordScores, outputs: Array
    ) -> None:
        cells = Cells.of(features, word_scores, outputs[:, QUALIFIER], outputs[:, MAJOR], self.model.linear.usage)
        probabilities = np.zeros(features.allowed.shape, np.float32)
        probabilities[cells.pair, cells.qualifier] = self.model.second_look.probabilities(cells)
        pair, qualifier = _best_cells(probabilities, _LEAST_QUALIFIER, _MOST_QUALIFIERS)
        scores = _rounded(probabilities[pair, qualifier])
        takes_the_star = outputs[:, STARRED_QUALIFIER][pair, qualifier].tolist()
        quotations = self.evidence.strongest(
            self.model.linear.qualifiers, features.article[pair], qualifier, near=features.sentences[pair]
        )
        for place, number, score, share, quoted in zip(
            pair.tolist(), qualifier.tolist(), scores, takes_the_star, quotations
        ):
            heading = suggestions[place]
            recommended = heading.recommended and heading.score * score >= QUALIFIER_THRESHOLD
            heading.qualifiers.append(
                QualifierSuggestion(
                    id=qualifiers.IDS[number],
                    name=qualifiers.NAMES[number],
                    score=score,
                    recommended=recommended,
                    major=recommended and heading.major and share >= _STARRED_QUALIFIER_THRESHOLD,
                    major_score=round(heading.major_score * share, _DIGITS),
                    words=quoted.words,
                    offsets=quoted.offsets,
                )
            )

    def supplements(self, allowed_terms: Array | None) -> list[list[Suggestion]]:
        vocabulary = self.matched.vocabulary
        lists: list[list[Suggestion]] = [[] for _ in self.batch.articles]
        if len(vocabulary.ids) == vocabulary.size or not len(self.batch.tokens):
            return lists
        features = SupplementFeatures.of(self.matched)
        scores = self.model.supplements.probabilities(inputs.for_supplements(features, self.scores))[:, 0]
        scores *= self.matched.readable[features.article]
        if allowed_terms is not None:
            scores *= allowed_terms[features.term]
        rank = arrays.ranks(features.article, scores)
        listed = np.flatnonzero((scores >= _LEAST_SUPPLEMENT) & (rank < _MOST_SUPPLEMENTS))
        listed = listed[np.argsort(rank[listed], kind="stable")]

        by_pair = {}
        for pair, score in zip(listed.tolist(), _rounded(scores[listed])):
            term = features.term[pair]
            recommended = score >= SUPPLEMENT_THRESHOLD
            by_pair[pair] = Suggestion(
                vocabulary.ids[term], vocabulary.names[term], score, recommended, model=self.model.name
            )
            lists[features.article[pair]].append(by_pair[pair])

        mentions = features.mentions
        starts, ends = self.batch.offsets(mentions.first, mentions.last)
        for mention in np.flatnonzero(np.isin(features.pair_of_mention, listed)).tolist():
            suggestion = by_pair[features.pair_of_mention[mention]]
            if len(suggestion.matches) < MOST_REASONS:
                sentence = self.batch.tokens.sentence[mentions.first[mention]]
                suggestion.matches.append(self.batch.quote(self.batch.owner[sentence], starts[mention], ends[mention]))
                suggestion.sentences.append(int(self.batch.position[sentence]))
                suggestion.offsets.append([int(starts[mention]), int(ends[mention])])
        return lists

    def publication_types(self) -> list[list[TypeSuggestion]]:
        """The types that an article has come first. They have no part in the scores of the others."""
        lists = [given_types(article.publication_types) for article in self.batch.articles]
        probabilities = self.model.type_calibration.probabilities(self.scores.types) * self.matched.readable[:, None]
        article, number = _best_cells(probabilities, _LEAST_TYPE, len(inputs.TYPES))
        scores = _rounded(probabilities[article, number])
        quotations = self.evidence.strongest(self.model.linear.types, article, number)
        for owner, name, score, quoted in zip(
            article.tolist(), np.take(inputs.TYPES, number).tolist(), scores, quotations
        ):
            if all(name.lower() != earlier.name.lower() for earlier in lists[owner]):
                recommended = score >= TYPE_THRESHOLD
                lists[owner].append(
                    TypeSuggestion(name, score, recommended, words=quoted.words, offsets=quoted.offsets)
                )
        return lists


def given_types(names: list[str]) -> list[TypeSuggestion]:
    return [TypeSuggestion(name, 1.0, recommended=True, given=True) for name in dict.fromkeys(names)]


def _best_cells(probabilities: Array, least: float, most: int) -> tuple[Array, Array]:
    """The rows and columns of each row's largest values, by row and then best first."""
    row, column = np.nonzero(probabilities >= least)
    rank = arrays.ranks(row, probabilities[row, column])
    order = np.lexsort((rank, row))
    order = order[rank[order] < most]
    return row[order], column[order]


def _rounded(probabilities: Array) -> list[float]:
    return probabilities.astype(float).round(_DIGITS).tolist()
