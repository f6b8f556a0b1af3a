"""Where MeSH could grow: phrases that behave like terms, with their variants, their trend and a proposed parent."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from math import log
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import expit

from analytics import arrays
from analytics.arrays import Array, Matrix
from analytics.mesh.vocabulary import Vocabulary
from analytics.statements import term_types
from analytics.statements.contexts import Contexts
from analytics.statements.incidence import Incidence
from analytics.statements.term_ids import TermIds
from analytics.statements.term_types import OTHER
from analytics.text.mentions import PHRASE
from analytics.text.tokens import Tokens
from analytics.text.words import plain

_WORD = re.compile(r"[^\W_]+(?:['’]s\b)?")
_FEWEST_ARTICLES = 3
_MOST_PHRASES = 150_000  # the commonest, that are looked at; 37,000 abstracts repeat fewer
_LONG_FORMS = 10  # that are tried for an abbreviation: those that it most often stands beside
_SENTENCES_AT_ONCE = 2_000_000  # keeps one product to tens of megabytes
_LONGEST_ABBREVIATION = 7  # letters
_LEAST_REPEATS = 1.4  # sentences in each of its articles, for a single word: "effect" and "analysis" have fewer
_NEIGHBOURS = 10  # that vote on a parent
_LEAST_VOTE = 0.3  # the share of their weight that must lie under it

# A logistic regression that tells headings hidden from MeSH from the other phrases of medline-modern.
# `python -m benchmarks.statements fit-concepts` prints these.
WEIGHTS = {
    "bias": -5.02,
    "articles": 0.61,
    "sentences in an article": 0.95,
    "share in titles": 1.18,
    "three words or more": -0.42,
    "has an abbreviation": 0.6,
    "short": -1.08,
    "head is like MeSH's": 0.5,
    "one word": 0.23,
    "one word, which many phrases hold": -0.67,
    "one word, which many headings hold": 0.71,
    "first word is like MeSH's": 0.58,
    "ends like an adjective or a verb": -1.14,
}


class Candidate(NamedTuple):
    id: str  # of the phrase that is its commonest spelling
    score: float
    variants: list[str]
    articles: int
    by_year: dict[int, int]
    parent: str | None


_plain = lru_cache(maxsize=200_000)(plain)


def words_of(name: str) -> tuple[str, ...]:
    return tuple(map(_plain, _WORD.findall(name.lower())))


def variant_key(name: str) -> str:
    """The same for plurals, British spellings, and with or without hyphens and spaces."""
    return "".join(words_of(name))


class _Ratios:
    """How much more often a word has some place in MeSH's names than in the corpus's phrases, as a logarithm."""

    def __init__(self, in_mesh: Iterable[str], in_phrases: Iterable[str]) -> None:
        self.in_mesh = Counter(in_mesh)
        self.in_phrases = Counter(in_phrases)
        self.scale = (self.in_mesh.total() + 1) / (self.in_phrases.total() + 1)

    def of(self, word: str) -> float:
        return log((self.in_mesh[word] + 0.5) / (self.in_phrases[word] * self.scale + 0.5))


@dataclass
class _Group:
    """The spellings of one concept, the commonest first."""

    phrases: list[int]
    words: tuple[str, ...]
    abbreviations: list[int]


class Phrases:
    """The phrases of a corpus, in groups of variants."""

    def __init__(self, vocabulary: Vocabulary, terms: TermIds, incidence: Incidence) -> None:
        self.vocabulary = vocabulary
        self.incidence = incidence
        articles = incidence.article_counts
        repeated = np.flatnonzero(~incidence.is_mesh & (articles >= 2))
        commonest = repeated[np.argsort(-articles[repeated], kind="stable")[:_MOST_PHRASES]]
        self.id_of = dict(zip(commonest.tolist(), terms.ids(commonest)))
        by_key: dict[str, _Group] = {}
        for phrase in self.id_of:
            if words := words_of(self.name(phrase)):
                by_key.setdefault("".join(words), _Group([], words, [])).phrases.append(phrase)
        self._all_words = [group.words for group in by_key.values()]
        self.groups = [group for group in by_key.values() if articles[group.phrases].sum() >= _FEWEST_ARTICLES]
        self._join_abbreviations()
        self._drop_known()

    def name(self, phrase: int) -> str:
        return self.id_of[phrase].removeprefix(PHRASE)

    def _sentences_of(self, members: Sequence[Sequence[int]]) -> Iterator[Matrix]:
        """Blocks of a matrix with a row for each list of phrases: the sentences that hold any of them."""
        by_term = self.incidence.by_term
        rows = np.repeat(np.arange(len(members)), list(map(len, members)))
        phrases = list(chain.from_iterable(members))
        membership = arrays.matrix(rows, phrases, True, (len(members), self.incidence.terms), bool)
        for part in arrays.budgeted(membership @ self.incidence.article_counts, _SENTENCES_AT_ONCE):
            yield membership[part] @ by_term

    def articles_of(self, members: Sequence[Sequence[int]]) -> Matrix:
        blocks = map(self.incidence.in_articles, self._sentences_of(members))
        return arrays.stack(list(blocks), len(self.incidence.weights))

    def _spread(self, members: Sequence[Sequence[int]]) -> Array:
        """Three rows: in how many articles, sentences and titles each list of phrases stands."""
        is_title = np.isin(np.arange(len(self.incidence.article)), self.incidence.first_sentence).astype(np.int32)
        parts = [np.zeros((3, 0), int)]
        for sentences in self._sentences_of(members):
            articles = np.diff(self.incidence.in_articles(sentences).indptr)
            parts.append(np.stack([articles, np.diff(sentences.indptr), sentences @ is_title]))
        return np.hstack(parts)

    def _join_abbreviations(self) -> None:
        """A short phrase abbreviates a longer one that has its letters, if most articles with the one have both."""
        by_initial = defaultdict(list)
        keys = ["".join(group.words) for group in self.groups]
        for number, key in enumerate(keys):
            by_initial[key[0]].append(number)
        absorbed = set()
        for numbers in by_initial.values():
            articles = self.articles_of([self.groups[number].phrases for number in numbers])
            short = np.flatnonzero([len(keys[number]) <= _LONGEST_ABBREVIATION for number in numbers])
            together = arrays.top_product(articles[short], sparse.csr_matrix(articles.T), _LONG_FORMS).tocoo()
            most = together.data >= 0.5 * np.diff(articles.indptr)[short][together.row]
            order = np.argsort(-together.data[most], kind="stable")
            for row, column in zip(together.row[most][order].tolist(), together.col[most][order].tolist()):
                abbreviation = numbers[short[row]]
                long_form = numbers[column]
                if abbreviation not in absorbed and _abbreviates(keys[abbreviation], self.groups[long_form].words):
                    self.groups[long_form].abbreviations += self.groups[abbreviation].phrases
                    absorbed.add(abbreviation)
        self.groups = [group for number, group in enumerate(self.groups) if number not in absorbed]

    def _drop_known(self) -> None:
        """A MeSH term becomes a phrase where it was not matched, as under another meaning of an abbreviation."""
        tokens = Tokens([self.name(group.phrases[0]) for group in self.groups])
        found = self.vocabulary.lexicon.match(tokens)
        group_of_match = tokens.sentence[found.first]
        known = set(group_of_match[found.last - found.first + 1 == tokens.lengths[group_of_match]].tolist())
        self.groups = [group for number, group in enumerate(self.groups) if number not in known]

    def features(self) -> dict[str, Array]:
        """For each group, under the names of WEIGHTS."""
        members = [group.phrases + group.abbreviations for group in self.groups]
        articles, sentences, titles = self._spread(members)

        names = self.vocabulary.names[: self.vocabulary.size]
        in_prose_order = (words_of(" ".join(reversed(name.split(", ")))) for name in names)
        mesh_words = [own for own in in_prose_order if len(own) > 1]
        phrase_words = [own for own in self._all_words if len(own) > 1]
        as_head = _Ratios((own[-1] for own in mesh_words), (own[-1] for own in phrase_words))
        as_first = _Ratios((own[0] for own in mesh_words), (own[0] for own in phrase_words))
        in_phrases = Counter(chain.from_iterable(phrase_words))
        in_mesh = Counter(chain.from_iterable(mesh_words))

        words = [group.words for group in self.groups]
        lengths = np.array(list(map(len, words)))
        return {
            "bias": np.ones(len(words)),
            "articles": np.log(articles),
            "sentences in an article": np.log((sentences + 1) / (articles + 1)),
            "share in titles": np.sqrt(titles / (articles + 2)),
            "three words or more": lengths >= 3,
            "has an abbreviation": np.array([bool(group.abbreviations) for group in self.groups]),
            "short": np.array([len("".join(own)) <= 5 for own in words]),
            "head is like MeSH's": np.array([as_head.of(own[-1]) for own in words]) * (lengths > 1),
            "one word": lengths == 1,
            "one word, which many phrases hold": np.log1p([in_phrases[own[0]] for own in words]) * (lengths == 1),
            "one word, which many headings hold": np.log1p([in_mesh[own[0]] for own in words]) * (lengths == 1),
            "first word is like MeSH's": np.array([as_first.of(own[0]) for own in words]) * (lengths > 1),
            "ends like an adjective or a verb": np.array(
                [own[-1].endswith(("ed", "ing", "ly", "al", "ic", "ive", "ous", "ar", "ent", "ble")) for own in words]
            ),
        }


def _abbreviates(letters: str, words: Sequence[str]) -> bool:
    """Whether its letters occur in order in the words."""
    long_form = "".join(words)
    rest = iter(long_form)
    is_long = len(long_form) >= (2 if len(words) > 1 else 3) * len(letters) + 2
    return is_long and all(letter in rest for letter in letters)


def _headings_at_end(vocabulary: Vocabulary, names: Sequence[str]) -> dict[int, int]:
    """For each name that ends in a heading, the longest such: "triple-negative breast cancer" is a breast cancer."""
    tokens = Tokens(names)
    found = vocabulary.lexicon.match(tokens)
    found = found.where(~tokens.sentence_goes_on()[found.last] & ~found.nested & (found.term < vocabulary.size))
    found = found.where(~term_types.is_general(vocabulary)[found.term])
    return dict(zip(tokens.sentence[found.first].tolist(), found.term.tolist()))


def _voted_parent(vocabulary: Vocabulary, neighbours: Array, cosines: Array) -> int | None:
    """The deepest heading that much of the neighbours' weight lies below."""
    headings = vocabulary.mapped[neighbours]
    is_supplement = (neighbours >= vocabulary.size).astype(np.float32)
    above = arrays.binary(headings @ vocabulary.ancestors + arrays.scale_rows(headings, is_supplement))
    if not above.nnz:
        return None
    weights = cosines**2 / (cosines**2).sum()
    candidates, place = np.unique(above.indices, return_inverse=True)
    votes = np.bincount(place, weights[arrays.row_ids(above)])
    chosen = votes >= _LEAST_VOTE
    if not chosen.any():
        return None
    return int(candidates[chosen][np.argmax(vocabulary.depth[candidates[chosen]] + votes[chosen])])


def _parents(vocabulary: Vocabulary, contexts: Contexts, ids: Sequence[str]) -> list[str | None]:
    """The heading that a phrase ends in, unless its neighbours agree on one below that, or it has no type."""
    parents = _headings_at_end(vocabulary, [key.removeprefix(PHRASE) for key in ids])
    place_of_row = {contexts.row_of[key]: place for place, key in enumerate(ids) if key in contexts.row_of}
    numbers = term_types.numbers_in(vocabulary, contexts.terms)
    types = term_types.heading_types(vocabulary)
    for row, others, cosines in contexts.nearest_of_many(np.array(list(place_of_row), int), _NEIGHBOURS):
        in_mesh = numbers[others] >= 0
        voted = _voted_parent(vocabulary, numbers[others][in_mesh], cosines[in_mesh])
        if voted is None:
            continue
        ending = parents.get(place_of_row[row])
        if ending is None or vocabulary.ancestors[voted, ending] or (types[ending] == OTHER != types[voted]):
            parents[place_of_row[row]] = voted
    return [vocabulary.ids[parents[place]] if place in parents else None for place in range(len(ids))]


def candidates(phrases: Phrases, contexts: Contexts, years: Array, limit: int) -> list[Candidate]:
    """The likeliest concepts first."""
    if not phrases.groups:
        return []
    features = phrases.features()
    scores = expit(sum(WEIGHTS[name] * values for name, values in features.items()))
    is_everyday_word = features["one word"] & (features["sentences in an article"] < log(_LEAST_REPEATS))
    order = np.argsort(-scores, kind="stable")
    best = order[~is_everyday_word[order]][:limit].tolist()
    members = [phrases.groups[number].phrases + phrases.groups[number].abbreviations for number in best]
    articles = phrases.articles_of(members)
    ids = [phrases.id_of[own[0]] for own in members]
    found = []
    for place, parent in enumerate(_parents(phrases.vocabulary, contexts, ids)):
        own_years = years[arrays.row(articles, place)[0]]
        group = phrases.groups[best[place]]
        variants = [phrases.name(phrase) for phrase in group.phrases[1:]]
        variants += [phrases.name(phrase).upper() for phrase in group.abbreviations[:1]]
        by_year = dict(sorted(Counter(own_years[own_years > 0].tolist()).items()))
        found.append(
            Candidate(ids[place], round(float(scores[best[place]]), 4), variants, len(own_years), by_year, parent)
        )
    return found
