"""The inputs of the networks of headings and of supplementary concepts, which fitting and prediction share."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from analytics.arrays import Array, Matrix
from analytics.mesh import qualifiers
from analytics.methods.record import headings, supplements
from analytics.methods.record.network import Inputs
from loaders.records import Article

# The publication types that an article's words can tell, and that have 30 or more examples in the training files.
TYPES = (
    "Review",
    "Comparative Study",
    "Case Reports",
    "Randomized Controlled Trial",
    "Systematic Review",
    "Multicenter Study",
    "Clinical Trial",
    "Meta-Analysis",
    "Clinical Trial, Phase I",
    "Clinical Trial, Phase II",
    "Clinical Trial, Phase III",
    "Observational Study",
    "Historical Article",
    "Evaluation Study",
    "Controlled Clinical Trial",
    "Editorial",
    "Clinical Trial Protocol",
    "Comment",
    "Letter",
    "Validation Study",
    "Practice Guideline",
)
_COMMON_TYPES = 8  # the first so many also inform the networks

# NLM's practice has changed, most of all in 2022, when programs took over. Fitting tells the networks under which
# practice each article was indexed. Prediction never looks at an article's year. It takes the mean for today's two
# kinds of indexer, because NLM's curators still correct what its programs suggest.
PRACTICE = ("decades before 2022", "since 2022", "indexed by a program")
TODAY = (
    (-0.1, 0, 0),  # people, two years before
    (0, 1, 1),  # a program
)
_AUTOMATED_SINCE = 2022
_OLDEST_PRACTICE = 4  # decades

# Linear scores are small. These factors bring them to about the size of the other numbers.
ARTICLE_SCALE = 3
SENTENCE_SCALE = 6


class ArticleScores(NamedTuple):
    """A row for each article."""

    qualifiers: Array  # by the linear models
    types: Array
    practice: Array  # PRACTICE


class NamedInputs(NamedTuple):
    names: list[str]
    inputs: Inputs


def practice_of(articles: Sequence[Article]) -> Array:
    """The practice under which indexed articles were indexed. One without a year counts as recent."""
    years = np.array([article.year or _AUTOMATED_SINCE - 1 for article in articles])
    decades_before = np.clip((_AUTOMATED_SINCE - years) / 10, 0, _OLDEST_PRACTICE)
    by_program = [article.indexing_method in ("Automated", "Curated") for article in articles]
    return np.column_stack([-decades_before / 2, years >= _AUTOMATED_SINCE, by_program])


def check_names(given: list[str], fitted_on: list[str]) -> None:
    if given != fitted_on:
        differing = sorted(set(given) ^ set(fitted_on)) or ["their order"]
        raise ValueError(
            f"The record's model was fitted on other features ({', '.join(differing[:3])}); "
            "fit it again with `meshkb refit record`"
        )


def for_headings(features: headings.HeadingFeatures, scores: ArticleScores, sentence_scores: Array) -> NamedInputs:
    """`sentence_scores` has the linear models' score of each qualifier for the sentences about each heading."""
    numbers = (
        features.numbers
        | _columns("article's words for", qualifiers.NAMES, ARTICLE_SCALE * scores.qualifiers[features.article])
        | _columns("its sentences' words for", qualifiers.NAMES, SENTENCE_SCALE * sentence_scores)
        | _columns("allows", qualifiers.NAMES, features.allowed / 2)
        | _of_article(scores, features.article)
    )
    return _named(numbers, headings.BAGS, features.bags)


def for_supplements(features: supplements.SupplementFeatures, scores: ArticleScores) -> NamedInputs:
    return _named(features.numbers | _of_article(scores, features.article), supplements.BAGS, features.bags)


def _of_article(scores: ArticleScores, article: Array) -> dict[str, Array]:
    """The last numbers of both networks, of which the very last are the practice."""
    types = _columns("words for", TYPES[:_COMMON_TYPES], 2 * scores.types[article])
    return types | _columns("practice:", PRACTICE, scores.practice[article])


def _columns(prefix: str, names: Sequence[str], values: Array) -> dict[str, Array]:
    return {f"{prefix} {name}": column for name, column in zip(names, values.T)}


def _named(numbers: dict[str, Array], bag_names: Sequence[str], bags: list[Matrix]) -> NamedInputs:
    values = np.array(list(numbers.values()), np.float32).T
    return NamedInputs([*bag_names, *numbers], Inputs(values, bags))
