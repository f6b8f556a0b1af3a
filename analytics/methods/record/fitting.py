"""Fitting the model of the rest of the record to indexed articles.

The networks learn from linear scores that were made without the article's own topic, so that they trust those
scores only as far as they hold for new topics. The second look at qualifiers learns in the same way from networks
that never saw the topic. Qualifiers and stars are learned on the right headings alone, which makes them independent
of whatever model suggests the headings.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, compress, groupby, islice
from typing import NamedTuple

import numpy as np

from analytics import arrays, storage
from analytics.arrays import Array, Matrix
from analytics.mesh import qualifiers
from analytics.mesh.names import Indexed
from analytics.mesh.vocabulary import Vocabulary
from analytics.methods.matching import MatchedBatch
from analytics.methods.pairs import Pairs
from analytics.methods.record import inputs
from analytics.methods.record.headings import HeadingFeatures, KnownHeadings
from analytics.methods.record.linear import LinearModels
from analytics.methods.record.model import (
    LEAST_SCORE,
    MAJOR,
    QUALIFIER,
    STARRED_QUALIFIER,
    Calibration,
    Classifier,
    RecordModel,
)
from analytics.methods.record.network import KEYS, Design, Inputs, Network, Targets
from analytics.methods.record.second_look import Cells, Lesson, SecondLook, WordScores
from analytics.methods.record.style import Style, StyleIndex
from analytics.methods.record.supplements import SupplementFeatures
from analytics.methods.record.usage import KindWords, Usage, Uses
from analytics.methods.record.words import Ridge, WordIndex, Words
from loaders.records import Article

# These were chosen on training articles from 2010 on, with their topics held out.
_WORDS = 50_000
_QUALIFIER_PENALTY = 2.5
_TYPE_PENALTY = 1.5
_HEADINGS = Design(hidden=(192, 128), epochs=4)
_SUPPLEMENTS = Design(hidden=(64, 32), epochs=8, embedding=8)
_MAJOR_WEIGHT = 2.0  # in the loss, beside one qualifier
_STARRED_QUALIFIER_WEIGHT = 0.5
_LARGE_TOPIC = 2_500  # articles; the weight of a larger topic grows only with the root of its size
_FULL_WEIGHT_SINCE = 2015  # older indexing counts for less, down to the next number
_LEAST_AGE_WEIGHT = 0.3
_YEARS_TO_NOTHING = 35

_FOLDS = 4
_CHUNK = 1_000  # articles


class Example(NamedTuple):
    """An indexed article. `headings` are by id, and `topic` is shared by articles that were gathered together."""

    article: Article
    headings: Mapping[str, Indexed]
    topic: str

    @property
    def is_whole(self) -> bool:
        """Every MEDLINE record has a star. A source that dropped them has dropped qualifiers and chemicals too."""
        return any(indexed.major for indexed in self.headings.values())


@dataclass
class _Details:
    """What only a whole record teaches."""

    sentence_words: Matrix
    headings: HeadingFeatures
    heading_labels: Array
    supplements: SupplementFeatures
    supplement_labels: Array


@dataclass
class _Chunk:
    """Articles of one fold, of which all or none are whole."""

    fold: int
    weights: Array
    words: Matrix
    style: Style
    practice: Array
    qualifier_labels: Array
    type_labels: Array
    has_types: Array
    details: _Details | None


class _HeldOut(NamedTuple):
    """A chunk of whole records, as the linear models that were fitted without its fold see it."""

    chunk: _Chunk
    details: _Details
    word_scores: WordScores
    usage: Usage


def fit(examples: Sequence[Example], vocabulary: Vocabulary, say: Callable[[str], None]) -> RecordModel:
    known = KnownHeadings.of(vocabulary)
    say("Reading the articles")
    chunks = list(_read(examples, vocabulary, known))

    say("Fitting the linear models")
    fitter = _LinearFitter(chunks, known)
    headings = _TrainingSet()
    supplements = _TrainingSet()
    held_out: list[_HeldOut] = []
    held_out_type_scores = []
    for fold, of_fold in groupby(chunks, key=lambda chunk: chunk.fold):
        linear = fitter.fit(without_fold=fold)
        for chunk in of_fold:
            vectors = linear.word_index.vectors(chunk.words)
            scores = linear.article_scores(vectors, chunk.style, chunk.practice)
            held_out_type_scores.append(scores.types)
            if details := chunk.details:
                word_scores = linear.word_scores(details.headings, vectors, details.sentence_words, scores)
                held_out.append(_HeldOut(chunk, details, word_scores, linear.usage))
                headings.add(
                    inputs.for_headings(details.headings, scores, word_scores.sentences),
                    details.heading_labels,
                    _output_weights(details) * chunk.weights[details.headings.article, None],
                )
                supplements.add(
                    inputs.for_supplements(details.supplements, scores),
                    details.supplement_labels,
                    chunk.weights[details.supplements.article, None],
                )
    linear = fitter.fit(without_fold=None)

    say("Fitting the networks")
    model = RecordModel(
        name="",
        linear=linear,
        type_calibration=_calibration(np.vstack(held_out_type_scores), fitter.type_labels, fitter.type_weights),
        known_headings=known,
        headings=headings.fit(_HEADINGS),
        second_look=SecondLook.fit(list(_lessons(headings, held_out))),
        supplements=supplements.fit(_SUPPLEMENTS),
    )
    return replace(model, name=f"record-{storage.digest(model)}")


def _lessons(headings: "_TrainingSet", held_out: Sequence[_HeldOut]) -> Iterator[Lesson]:
    """What the second look learns from: each fold as a network that was fitted on the others sees it.

    `held_out` has an item for each part of `headings`.
    """
    folds = np.array([each.chunk.fold for each in held_out])
    for fold in np.unique(folds):
        network = headings.only(folds != fold).fit(_HEADINGS).network
        for part in np.flatnonzero(folds == fold).tolist():
            chunk, details, word_scores, usage = held_out[part]
            outputs = network.probabilities(headings.parts[part], inputs.TODAY)
            cells = Cells.of(details.headings, word_scores, outputs[:, QUALIFIER], outputs[:, MAJOR], usage)
            article = details.headings.article[cells.pair]
            labels = details.heading_labels[:, QUALIFIER][cells.pair, cells.qualifier]
            yield Lesson(cells, chunk.practice[article], labels, chunk.weights[article])


def _calibration(scores: Array, labels: Array, article_weights: Array) -> Calibration:
    """Platt's scaling, over all types at once."""
    from sklearn.linear_model import LogisticRegression

    article, label = np.nonzero(scores > LEAST_SCORE)
    log_scores = np.log(scores[article, label])
    curve = LogisticRegression().fit(log_scores[:, None], labels[article, label], article_weights[article])
    return Calibration(float(curve.coef_[0, 0]), float(curve.intercept_[0]))


class _LinearFitter:
    def __init__(self, chunks: Sequence[_Chunk], known: KnownHeadings) -> None:
        sizes = [len(chunk.weights) for chunk in chunks]
        weights = np.concatenate([chunk.weights for chunk in chunks])
        self.fold = np.repeat([chunk.fold for chunk in chunks], sizes)
        self.known_count = len(known.id_keys)

        words = arrays.stack([chunk.words for chunk in chunks], KEYS)
        self.word_index = WordIndex.fit(words, weights, _WORDS)
        self.vectors = self.word_index.vectors(words)
        self.qualifier_labels = np.vstack([chunk.qualifier_labels for chunk in chunks])
        self.qualifier_weights = weights * np.repeat([chunk.details is not None for chunk in chunks], sizes)
        self.uses = Uses.join(
            [
                Uses.of(chunk.details.headings, chunk.details.heading_labels[:, QUALIFIER], first_article)
                for chunk, first_article in zip(chunks, accumulate(sizes, initial=0))
                if chunk.details
            ]
        )

        self.type_labels = np.vstack([chunk.type_labels for chunk in chunks])
        self.type_weights = weights * np.concatenate([chunk.has_types for chunk in chunks])
        style = Style.join([chunk.style for chunk in chunks])
        self.style_index = StyleIndex.fit(style, weights)
        self.type_vectors = self.style_index.extended(self.vectors, style)

    def fit(self, without_fold: int | None) -> LinearModels:
        used = self.fold != without_fold
        weights = self.qualifier_weights * used
        return LinearModels(
            word_index=self.word_index,
            style_index=self.style_index,
            qualifiers=Ridge.fit(self.vectors, self.qualifier_labels, weights, _QUALIFIER_PENALTY),
            qualifiers_by_kind=KindWords.fit(self.vectors, self.uses, weights, _QUALIFIER_PENALTY),
            types=Ridge.fit(self.type_vectors, self.type_labels, self.type_weights * used, _TYPE_PENALTY),
            usage=Usage.fit(self.uses, weights, self.known_count),
        )


@dataclass
class _TrainingSet:
    """The examples of one network, gathered chunk by chunk. They are held as 16-bit floats, to halve the memory."""

    names: list[str] = field(default_factory=list)
    parts: list[Inputs] = field(default_factory=list)
    labels: list[Array] = field(default_factory=list)
    weights: list[Array] = field(default_factory=list)

    def only(self, wanted: Array) -> "_TrainingSet":
        """`wanted` says for each part whether to keep it."""
        return _TrainingSet(
            names=self.names,
            parts=list(compress(self.parts, wanted)),
            labels=list(compress(self.labels, wanted)),
            weights=list(compress(self.weights, wanted)),
        )

    def add(self, given: inputs.NamedInputs, labels: Array, weights: Array) -> None:
        self.names = given.names
        self.parts.append(Inputs(np.ascontiguousarray(given.inputs.numbers, np.float16), given.inputs.bags))
        self.labels.append(labels)
        self.weights.append(np.broadcast_to(weights.astype(np.float16), labels.shape))

    def fit(self, design: Design) -> Classifier:
        targets = Targets(np.vstack(self.labels), np.vstack(self.weights))
        return Classifier(self.names, Network.fit(Inputs.join(self.parts), targets, design))


def _read(examples: Sequence[Example], vocabulary: Vocabulary, known: KnownHeadings) -> Iterator[_Chunk]:
    topic_sizes = Counter(example.topic for example in examples)
    fold_of = _folds(examples)
    for fold in range(_FOLDS):
        for is_whole in (True, False):
            chosen = (each for each in examples if fold_of[each.topic] == fold and each.is_whole == is_whole)
            while part := list(islice(chosen, _CHUNK)):
                weights = np.array([_weight(example, topic_sizes) for example in part])
                yield _chunk(part, fold, weights, vocabulary, known)


def _folds(examples: Sequence[Example]) -> dict[str, int]:
    """Each topic, from the largest down, joins the fold that is smallest so far.

    Those with whole records go first, so that no fold has them all.
    """
    sizes = [0] * _FOLDS
    fold_of: dict[str, int] = {}
    for is_whole in (True, False):
        topic_sizes = Counter(example.topic for example in examples if example.is_whole == is_whole)
        for topic, size in topic_sizes.most_common():
            fold = fold_of.setdefault(topic, sizes.index(min(sizes)))
            sizes[fold] += size
    return fold_of


def _weight(example: Example, topic_sizes: Counter[str]) -> float:
    years_too_old = _FULL_WEIGHT_SINCE - (example.article.year or _FULL_WEIGHT_SINCE)
    by_age = np.clip(1 - years_too_old / _YEARS_TO_NOTHING, _LEAST_AGE_WEIGHT, 1)
    by_topic = min(1, (_LARGE_TOPIC / topic_sizes[example.topic]) ** 0.5)
    return by_age * by_topic


def _chunk(part: list[Example], fold: int, weights: Array, vocabulary: Vocabulary, known: KnownHeadings) -> _Chunk:
    articles = [example.article for example in part]
    matched = MatchedBatch(articles, vocabulary)
    words = Words(matched.batch)
    details = _details(part, matched, words, known) if part[0].is_whole else None
    qualifier_labels = np.zeros((len(part), qualifiers.COUNT), bool)
    if details:
        np.logical_or.at(qualifier_labels, details.headings.article, details.heading_labels[:, QUALIFIER])
    return _Chunk(
        fold=fold,
        weights=weights,
        words=words.by_article,
        style=Style.of(matched),
        practice=inputs.practice_of(articles),
        qualifier_labels=qualifier_labels,
        type_labels=np.array([_type_labels(article) for article in articles]),
        has_types=np.array([bool(article.publication_types) for article in articles]),
        details=details,
    )


def _type_labels(article: Article) -> list[bool]:
    names = {name.replace("Studies", "Study") for name in article.publication_types}  # two were plural until 2020
    return [name in names for name in inputs.TYPES]


def _details(part: list[Example], matched: MatchedBatch, words: Words, known: KnownHeadings) -> _Details:
    vocabulary = matched.vocabulary
    article = np.repeat(np.arange(len(part)), [len(example.headings) for example in part])
    heading = np.array([vocabulary.number[key] for example in part for key in example.headings])
    labels = np.array([_heading_labels(indexed) for example in part for indexed in example.headings.values()])

    supplements = SupplementFeatures.of(matched)
    chemicals = [{entry.partition(" ")[0] for entry in example.article.chemicals} for example in part]
    is_right = [vocabulary.ids[term] in chemicals[owner] for owner, term in zip(supplements.article, supplements.term)]
    return _Details(
        sentence_words=words.by_sentence,
        headings=HeadingFeatures.of(matched, Pairs(article, heading, matched.shape), known),
        heading_labels=labels,
        supplements=supplements,
        supplement_labels=np.array(is_right, bool)[:, None],
    )


def _heading_labels(indexed: Indexed) -> Array:
    labels = np.zeros(STARRED_QUALIFIER.stop, bool)
    labels[MAJOR] = indexed.major
    for outputs, names in ((QUALIFIER, indexed.qualifiers), (STARRED_QUALIFIER, indexed.major_qualifiers)):
        labels[outputs][[qualifiers.NUMBER[name] for name in names if name in qualifiers.NUMBER]] = True
    return labels


def _output_weights(details: _Details) -> Array:
    """A qualifier teaches only where it is allowed, and its star only where the heading has it and is major."""
    labels = details.heading_labels
    weights = np.zeros(labels.shape, np.float32)
    weights[:, QUALIFIER] = details.headings.allowed
    weights[:, MAJOR] = _MAJOR_WEIGHT
    weights[:, STARRED_QUALIFIER] = _STARRED_QUALIFIER_WEIGHT * (labels[:, QUALIFIER] & labels[:, [MAJOR]])
    return weights
