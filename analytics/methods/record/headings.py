"""What the model of qualifiers and stars sees of a heading in an article."""

from dataclasses import dataclass

import numpy as np

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.mesh import qualifiers
from analytics.mesh.vocabulary import CATEGORIES, Vocabulary
from analytics.methods.matching import MatchedBatch
from analytics.methods.pairs import Pairs
from analytics.methods.record.network import KEYS
from analytics.methods.record.words import keys_of
from analytics.text import roles
from analytics.text.sentences import BODY, TITLE
from analytics.text.tokens import NUMBER, Tokens, chain
from analytics.text.words import hash64

BAGS = ("heading and ancestors", "words beside it", "headings named with it")

_WINDOW = (-3, -2, -1, 1, 2, 3)  # tokens from a mention's edges
_TITLE_WEIGHT = 2.0  # of a mention in the title, beside one in the abstract
_NAMES_IN_SENTENCE = 25  # kept for each sentence
_LEAST_COVERAGE = 0.45  # of a name's words, for a sentence to be about that heading
_WHOLE_NAME = 0.99  # all of its words, but for rounding
_OFTEN = 3  # mentions that are worth telling the user


@dataclass
class KnownHeadings:
    """The headings of the MeSH that the model was fitted with, sorted by `id_keys`.

    They stand in for what a user's MeSH file lacks: the allowable qualifiers, or even the ids.
    """

    id_keys: Array
    name_keys: Array
    allowable: Array  # packed bits

    @staticmethod
    def of(vocabulary: Vocabulary) -> "KnownHeadings":
        id_keys = keys_of(vocabulary.id_hashes[: vocabulary.size])
        name_keys = _name_keys(vocabulary.names[: vocabulary.size])
        order = np.argsort(id_keys)
        return KnownHeadings(id_keys[order], name_keys[order], np.packbits(vocabulary.allowable[order], axis=1))

    def rows(self, vocabulary: Vocabulary, headings: Array) -> Array:
        """Where each heading of a vocabulary stands here, by its id or else by its name, or -1."""
        rows = arrays.find(self.id_keys, keys_of(vocabulary.id_hashes[headings]))
        if (rows < 0).any():
            unknown, which = np.unique(headings[rows < 0], return_inverse=True)
            order = np.argsort(self.name_keys)
            by_name = arrays.find(self.name_keys[order], _name_keys([vocabulary.names[h] for h in unknown]))
            rows[rows < 0] = np.append(order, -1)[by_name][which]
        return rows

    def keys(self, vocabulary: Vocabulary, headings: Array) -> Array:
        """Each heading's column in a bag."""
        return np.append(self.id_keys, 0)[self.rows(vocabulary, headings)]

    def allowed(self, vocabulary: Vocabulary, headings: Array) -> Array:
        """Headings by qualifiers. The user's MeSH decides if it lists any; else ours does, or a heading's parents."""
        if vocabulary.allowable.any():
            return vocabulary.allowable[headings]
        allowed = self._listed(vocabulary, headings)
        unknown = np.flatnonzero(self.rows(vocabulary, headings) < 0)
        parents = vocabulary.parents[headings[unknown]]
        np.logical_or.at(allowed, unknown[arrays.row_ids(parents)], self._listed(vocabulary, parents.indices))
        return allowed

    def _listed(self, vocabulary: Vocabulary, headings: Array) -> Array:
        rows = self.rows(vocabulary, headings)
        return np.unpackbits(self.allowable[rows], axis=1, count=qualifiers.COUNT).astype(bool) & (rows >= 0)[:, None]


def _name_keys(names: list[str]) -> Array:
    return keys_of(np.array([hash64(name.lower()) for name in names], np.uint64))


@dataclass
class HeadingFeatures:
    """A row for each pair of an article and a heading. None depends on the other pairs that are asked about."""

    article: Array
    known_row: Array  # of the heading among the known ones, or -1
    numbers: dict[str, Array]
    bags: list[Matrix]  # BAGS
    allowed: Array  # pairs by qualifiers
    sentences: Matrix  # pairs by the batch's sentences: how far each is about the heading; a row sums to 1 or 0

    @staticmethod
    def of(matched: MatchedBatch, pairs: Pairs, known: KnownHeadings) -> "HeadingFeatures":
        vocabulary = matched.vocabulary
        coverage = _sentence_coverage(matched, pairs)
        numbers = _mention_numbers(matched, pairs) | _coverage_numbers(matched, pairs, coverage)
        numbers["depth"] = vocabulary.depth[pairs.heading] / 5
        for column, letter in enumerate(CATEGORIES):
            numbers[f"category {letter}"] = vocabulary.categories[pairs.heading, column]

        lineage = _with_ancestors(vocabulary, pairs.heading, known)
        bags = [lineage, _words_beside(matched, pairs), _named_headings(matched, known)[pairs.article]]
        closeness = coverage.power(3)  # a whole name counts far more than half of one
        sentences = arrays.scale_rows(closeness, arrays.inverse(arrays.row_sums(closeness)))
        allowed = known.allowed(vocabulary, pairs.heading)
        return HeadingFeatures(pairs.article, known.rows(vocabulary, pairs.heading), numbers, bags, allowed, sentences)

    def prominence(self) -> list[list[str]]:
        """For each pair, what speaks for a star, in words."""
        numbers = self.numbers
        signs = {
            "in the title": (numbers["mentions in title"] > 0) | (numbers["name covered by title"] > _WHOLE_NAME),
            "in the keywords": numbers["named in keywords"],
            "in the conclusion": numbers["mentions in conclusion"] > 0,
        }
        reasons: list[list[str]] = [[] for _ in self.article]
        for sign, holds in signs.items():
            for pair in np.flatnonzero(holds).tolist():
                reasons[pair].append(sign)
        mentions = np.expm1(numbers["mentions"]).round().astype(int)
        for pair in np.flatnonzero(mentions >= _OFTEN).tolist():
            reasons[pair].append(f"named {mentions[pair]} times")
        return reasons


def _mention_numbers(matched: MatchedBatch, pairs: Pairs) -> dict[str, Array]:
    """Where and how often the text names the heading, and what else it names."""
    batch = matched.batch
    vocabulary = matched.vocabulary
    direct = matched.direct
    in_title = matched.hit_zone == TITLE
    in_abstract_or_title = matched.hit_zone != BODY
    by_supplement = matched.hits.term >= vocabulary.size
    role = matched.roles[matched.hit_sentence]
    counted = {
        "mentions": direct,
        "mentions in title": direct & in_title,
        "mentions in purpose": direct & (role == roles.PURPOSE),
        "mentions in methods": direct & (role == roles.METHODS),
        "mentions in results": direct & (role == roles.RESULTS),
        "mentions in conclusion": direct & (role == roles.CONCLUSION),
        "nested mentions": in_abstract_or_title & matched.hits.nested,
        "nested mentions in title": in_title & matched.hits.nested,
        "mentions by a supplementary concept": in_abstract_or_title & by_supplement,
        "mentions by a supplementary concept in title": in_title & by_supplement,
    }
    counts = {name: matched.count(which) for name, which in counted.items()}
    numbers = {name: np.log1p(pairs.read(count)) for name, count in counts.items()}

    sentence_count = np.bincount(batch.owner, batch.reading_zone != BODY, len(batch))
    place = batch.position[matched.hit_sentence] / sentence_count[matched.hit_owner]
    numbers["earliest mention"] = pairs.read(matched.largest(direct, 1 - place))
    numbers["latest mention"] = pairs.read(matched.largest(direct, place))
    title_start = batch.tokens.sentence.searchsorted(matched.hit_sentence)
    place_in_title = (matched.hits.first - title_start) / batch.tokens.lengths[matched.hit_sentence]
    numbers["earliest mention in title"] = pairs.read(matched.largest(direct & in_title, 1 - place_in_title))

    mentions = counts["mentions"]
    rank = arrays.ranks(arrays.row_ids(mentions), mentions.data)
    numbers["rank by mentions"] = pairs.read(arrays.with_values(mentions, 1 / (1 + rank)))
    numbers["named in keywords"] = pairs.read(named_in_keywords(matched) @ vocabulary.mapped) > 0
    numbers["has keywords"] = np.array([bool(article.keywords) for article in batch.articles])[pairs.article]
    numbers["sentences"] = np.log(sentence_count)[pairs.article] / 2
    numbers["headings in title"] = np.log1p(np.diff(counts["mentions in title"].indptr))[pairs.article]

    for where, named in (("", mentions), (" in title", counts["mentions in title"])):
        numbers[f"narrower mentions{where}"] = np.log1p(pairs.read(named @ vocabulary.ancestors))
        numbers[f"broader mentions{where}"] = np.log1p(pairs.read(named @ vocabulary.children))
    return numbers


def named_in_keywords(matched: MatchedBatch) -> Matrix:
    """Articles by terms: the headings and supplementary concepts in the authors' keywords."""
    articles = matched.batch.articles
    owner = np.repeat(np.arange(len(articles)), [len(article.keywords) for article in articles])
    tokens = Tokens([keyword for article in articles for keyword in article.keywords])
    found = matched.vocabulary.lexicon.match(tokens)
    found = found.where(~found.nested)
    return arrays.matrix(
        owner[tokens.sentence[found.first]], found.term, 1, (len(articles), len(matched.vocabulary.ids))
    )


def _sentence_coverage(matched: MatchedBatch, pairs: Pairs) -> Matrix:
    """Pairs by sentences: the share of the heading's name that the sentence holds, and 1 for a match."""
    batch = matched.batch
    read = np.flatnonzero(batch.reading_zone != BODY)
    covered = matched.vocabulary.name_index.coverage(matched.stems[read], _NAMES_IN_SENTENCE, _LEAST_COVERAGE)
    hits = matched.hit_zone != BODY
    sentence = np.concatenate([read[arrays.row_ids(covered)], matched.hit_sentence[hits]])
    heading = np.concatenate([covered.indices, matched.hit_heading[hits]])
    share = np.concatenate([covered.data, np.ones(hits.sum())])
    pair = pairs.find(batch.owner[sentence], heading)
    asked = pair >= 0
    return arrays.max_cells(pair[asked], sentence[asked], share[asked], (len(pairs), len(batch.sentences)))


def _coverage_numbers(matched: MatchedBatch, pairs: Pairs, coverage: Matrix) -> dict[str, Array]:
    """How much of the heading's name the text holds, in any order."""
    is_title = matched.batch.zone == TITLE
    names = matched.vocabulary.name_index.vectors
    title_stems = arrays.binary(matched.by_article(is_title) @ matched.stems)
    text_stems = (matched.by_article(matched.batch.reading_zone != BODY) @ matched.stems).log1p()
    return {
        "name covered by title": coverage @ is_title.astype(np.float32),
        "name covered by sentences": np.log1p(arrays.row_sums(coverage)),
        "name's words in title": arrays.pair_products(title_stems, pairs.article, names, pairs.heading),
        "name's words in text": arrays.pair_products(text_stems, pairs.article, names, pairs.heading) / 2,
    }


def _with_ancestors(vocabulary: Vocabulary, headings: Array, known: KnownHeadings) -> Matrix:
    """A bag for each heading: itself, and its ancestors, which together weigh as much."""
    ancestors = arrays.unit_rows(vocabulary.ancestors[headings])
    rows = np.concatenate([np.arange(len(headings)), arrays.row_ids(ancestors)])
    keys = known.keys(vocabulary, np.concatenate([headings, ancestors.indices]))
    return arrays.matrix(rows, keys, np.append(np.ones(len(headings)), ancestors.data), (len(headings), KEYS))


def _named_headings(matched: MatchedBatch, known: KnownHeadings) -> Matrix:
    """A bag for each article: the headings that its title names, with their ancestors."""
    named = arrays.binary(matched.count(~matched.hits.nested & (matched.hit_zone == TITLE)))
    lineages = _with_ancestors(matched.vocabulary, named.indices, known)
    article = arrays.row_ids(named)[arrays.row_ids(lineages)]
    return arrays.unit_rows(arrays.matrix(article, lineages.indices, lineages.data, (named.shape[0], KEYS)))


def _words_beside(matched: MatchedBatch, pairs: Pairs) -> Matrix:
    """A bag for each pair: the stems just before and just after the heading's mentions, told apart by side."""
    tokens = matched.batch.tokens
    pair = pairs.find(matched.hit_owner, matched.hit_heading)
    used = (pair >= 0) & (matched.hit_zone != BODY)
    pair = pair[used]
    hits = matched.hits.where(used)
    weight = np.where(matched.hit_zone[used] == TITLE, _TITLE_WEIGHT, 1)
    stem = np.where(tokens.has(NUMBER), np.uint64(1), tokens.stem)

    rows, keys, values = [], [], []
    for step in _WINDOW:
        token = (hits.first if step < 0 else hits.last) + step
        inside = (token >= 0) & (token < len(tokens))
        inside[inside] = tokens.sentence[token[inside]] == tokens.sentence[hits.first[inside]]
        side = np.full(1, step > 0, np.uint64)
        rows.append(pair[inside])
        keys.append(keys_of(chain(stem[token[inside]], side)))
        values.append(weight[inside] / abs(step) ** 0.5)
    bags = arrays.matrix(np.concatenate(rows), np.concatenate(keys), np.concatenate(values), (len(pairs), KEYS))
    return arrays.unit_rows(bags.log1p())
