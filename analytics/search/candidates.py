"""The concepts that some seed articles share: each a few search terms that mean the same."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from analytics.search.background import Background, phrases_of
from analytics.search.criteria import Phrase
from analytics.search.entry_terms import natural_phrases
from analytics.search.mapping import SHORTEST_STEM
from analytics.search.matching import Citation, find_phrase
from analytics.search.thesaurus import Concept, Thesaurus
from analytics.search.words import WILDCARD, folded
from analytics.search.words import plural as plural_of
from analytics.text.words import plain, stem
from analytics.text.words import singular as singular_of

_OVERLAP = 0.5  # of the articles that a further synonym finds, the part taken to be found already
_MOST_PHRASES = 6  # text words for one heading
_LONGEST_PLAIN_NAME = 3  # words; a longer name is only searched as text if some author is known to write it
_RAREST_SHARE = 0.0001  # of PubMed; the counts of words say nothing below this
_BROADEST_SYNONYM = 8  # times as common as its heading: a commoner phrase has other meanings too
_WIDEST_TRUNCATION = 1.3  # times as many articles as the word itself finds
_WIDEST_WORD = 2  # times as many articles as the commonest phrase of its heading finds
_ADJECTIVE_ENDINGS = ("al", "ar", "ic", "ive", "ous", "ary", "ory")
_EVERY_ARTICLES_TYPES = ("Journal Article", "Research Support", "English Abstract")


@dataclass(frozen=True)
class SearchTerm:
    """`seeds` are the ids of those that it finds, and `share` is the part of PubMed that it would find."""

    query: str
    seeds: frozenset[str]
    share: float


@dataclass(frozen=True)
class Candidate:
    """Candidates are akin by `stems`, those of its name, and by `branches`: its headings with those above them."""

    name: str
    terms: tuple[SearchTerm, ...]
    stems: frozenset[str]
    headings: frozenset[str] = frozenset()
    branches: frozenset[str] = frozenset()
    concept: Concept | None = None  # if it was made from a heading, and not from words
    is_publication_type: bool = False

    @cached_property
    def seeds(self) -> frozenset[str]:
        return frozenset().union(*(term.seeds for term in self.terms))

    @cached_property
    def share(self) -> float:
        shares = [term.share for term in self.terms]
        return min(max(shares) + (1 - _OVERLAP) * (sum(shares) - max(shares)), 1.0)

    def is_akin_to(self, other: "Candidate") -> bool:
        return bool(self.stems & other.stems or self.headings & other.branches or self.branches & other.headings)


def quoted(text: str, tag: str) -> str:
    """A term for a query. Quotes, brackets and stars in a name would be read as syntax."""
    is_plain = not any(sign in text for sign in '"“”[]*')
    return f'"{text if is_plain else folded(text)}"[{tag}]'


def stems_of(text: str) -> frozenset[str]:
    return frozenset(stem(plain(word)) for word in phrases_of([folded(text)]) if " " not in word)


def concept_term(concept: Concept) -> str:
    tag = "nm" if concept.is_supplement else "pt" if concept.is_publication_type else "mh"
    return quoted(concept.name, tag)


class Seeds:
    """The seed articles, and the terms that would find them.

    `is_written` says whether some article has a folded phrase. It is asked only about the concepts that are chosen.
    """

    def __init__(self, citations: Sequence[Citation], thesaurus: Thesaurus, background: Background) -> None:
        self.citations = citations
        self.ids = frozenset(citation.id for citation in citations)
        self._background = background
        self._texts = {citation.id: _title_and_abstract(citation) for citation in citations}
        self._words = {key: set(" ".join(texts).split()) for key, texts in self._texts.items()}
        own = thesaurus.concepts({item.id for citation in citations for item in citation.subjects})
        above = thesaurus.concepts({key for concept in own.values() for key in concept.ancestors} - own.keys())
        self.concepts: Mapping[str, Concept] = {**own, **_common_ancestors(own.values(), above.values())}
        self._carriers: dict[str, set[str]] = defaultdict(set)
        for citation in citations:
            for item in citation.subjects:
                if item.id in own:
                    for key in (item.id, *own[item.id].ancestors):
                        self._carriers[key].add(citation.id)

    def candidates(self, least_seeds: int) -> list[Candidate]:
        """In a fixed order: headings, then publication types, then words.

        A heading is left out if one below it finds the same seeds.
        """
        headings = [self.of_concept(concept) for _, concept in sorted(self.concepts.items())]
        needless = {(key, one.seeds) for one in headings for key in one.branches - one.headings}
        headings = [one for one in headings if needless.isdisjoint((key, one.seeds) for key in one.headings)]
        words = self._of_words(least_seeds)
        return [one for one in [*headings, *self._of_types(), *words] if len(one.seeds) >= least_seeds]

    def _having(self, phrase: str) -> frozenset[str]:
        criterion = Phrase(tuple(phrase.split()), ())
        whole_words = {word for word in criterion.words if WILDCARD not in word}
        possible = [key for key, words in self._words.items() if whole_words <= words]
        return frozenset(key for key in possible if find_phrase(criterion, self._texts[key]))

    def _text_term(self, phrase: str) -> SearchTerm:
        query = f'"{phrase}"[tiab]' if " " in phrase else f"{phrase}[tiab]"
        return SearchTerm(query, self._having(phrase), self._background.phrase_share(phrase))

    def _text_terms(self, phrases: Iterable[str]) -> list[SearchTerm]:
        """With their other endings, and without those that a shorter one finds."""
        kept: list[str] = []
        forms = {form for phrase in phrases for form in self._with_other_endings(phrase)}
        for phrase in sorted(forms, key=lambda form: (len(form.rstrip(WILDCARD)), WILDCARD not in form, form)):
            if not any(find_phrase(Phrase(tuple(shorter.split()), ()), [phrase]) for shorter in kept):
                kept.append(phrase)
        return [self._text_term(phrase) for phrase in kept]

    def _with_other_endings(self, phrase: str) -> list[str]:
        """Truncated if that finds little else, and otherwise in the singular and the plural."""
        *others, last = phrase.split()
        if not last.isalpha() or last.endswith(("is", "us", "ss", "ics", "ing", "ed")):
            return [phrase]
        singular = " ".join([*others, singular_of(last)])
        plural = plural_of(singular)
        start = singular[:-1] if plural.endswith("ies") else singular
        listed = [form for form in (singular, plural) if self._background.lists(form)]
        can_truncate = phrase.startswith(start) and len(start.split()[-1]) >= SHORTEST_STEM
        if others:
            has_plural = phrase == plural or self._background.lists(plural.split()[-1])
            return [start + WILDCARD] if can_truncate and has_plural else [phrase]
        share = self._background.phrase_share
        finds_little_else = share(start + WILDCARD) <= _WIDEST_TRUNCATION * sum(map(share, {phrase, *listed}))
        is_safe = finds_little_else and len(start) > SHORTEST_STEM and self._background.is_safe_stem(start)
        if can_truncate and is_safe and start == singular and {*listed, phrase} != {singular}:
            return [start + WILDCARD]
        return [phrase, *listed]

    def _heading_term(self, concept: Concept) -> SearchTerm:
        carriers = frozenset(self._carriers.get(concept.id, ()))
        return SearchTerm(concept_term(concept), carriers, self._background.heading_share(concept.id))

    def of_concept(self, concept: Concept, is_written: Callable[[str], bool] | None = None) -> Candidate:
        """The heading, its own name as text, and the entry terms that the seeds use or that `is_written` knows.

        The names of narrower headings are text words too, if several seeds use them.
        """
        heading = self._heading_term(concept)

        def is_used(phrase: str) -> bool:
            return bool(self._having(phrase) or (is_written and is_written(phrase)))

        phrases = [folded(phrase) for phrase in natural_phrases(concept, is_used)]
        name_words = set(folded(concept.name).split())
        is_short = len(name_words) <= _LONGEST_PLAIN_NAME and name_words.isdisjoint(("and", "or", "as"))
        used = [phrase for phrase in phrases if (is_short and set(phrase.split()) == name_words) or is_used(phrase)]
        broadest = _BROADEST_SYNONYM * max(heading.share, _RAREST_SHARE)
        narrow = [phrase for phrase in used if self._background.phrase_share(phrase) <= broadest]
        narrow += self._telling_word(concept, narrow)
        below = self._narrower_names.get(concept.id, ())
        narrow += [name for name in below if self._background.phrase_share(name) <= max(heading.share, _RAREST_SHARE)]
        text_terms = sorted(self._text_terms(narrow), key=lambda term: (-len(term.seeds), -term.share))
        return Candidate(
            name=concept.name,
            terms=(heading, *text_terms[:_MOST_PHRASES]),
            stems=stems_of(concept.name),
            headings=frozenset([concept.id]),
            branches=frozenset([concept.id, *concept.ancestors]),
            concept=concept,
        )

    def _telling_word(self, concept: Concept, phrases: Sequence[str]) -> list[str]:
        """The first word of a name, if it seldom stands outside the name: "alzheimer" for "Alzheimer Disease"."""
        share = self._background.phrase_share
        word = _in_natural_order(concept.name).partition(" ")[0]
        is_a_noun = word.isalpha() and not word.endswith(_ADJECTIVE_ENDINGS)
        if not (is_a_noun and self._background.lists(word) and self._having(word)):
            return []
        of_phrases = max((share(phrase) for phrase in phrases if " " in phrase), default=0)
        return [word] if share(word) <= _WIDEST_WORD * of_phrases else []

    @cached_property
    def _narrower_names(self) -> dict[str, list[str]]:
        """For each heading, the names of those below it that several seeds use in their text."""
        names = defaultdict(list)
        for concept in self.concepts.values():
            *others, last = _in_natural_order(concept.name).split(" ")
            for name in dict.fromkeys(" ".join([*others, form]) for form in (last, singular_of(last))):
                if name and len(self._having(name)) > 1:
                    for key in concept.ancestors:
                        names[key].append(name)
        return names

    def _of_types(self) -> list[Candidate]:
        having = defaultdict(set)
        for citation in self.citations:
            for item in citation.publication_types:
                if item.id and not item.name.startswith(_EVERY_ARTICLES_TYPES):  # one without an id is not MeSH's
                    having[item.name].add(citation.id)
        candidates = []
        for name, seeds in sorted(having.items()):
            term = SearchTerm(quoted(name, "pt"), frozenset(seeds), self._background.type_share(name))
            candidates.append(Candidate(name, (term,), stems_of(name), is_publication_type=True))
        return candidates

    def _of_words(self, least_seeds: int) -> list[Candidate]:
        """A candidate for each stem or pair of stems, with the seeds' headings that have it in their name."""
        forms: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
        for texts in self._texts.values():
            for phrase in phrases_of(texts):
                forms[_stems_in_order(phrase)][phrase] += 1
        named_after = defaultdict(list)
        for concept in self.concepts.values():
            for key in {_stems_in_order(phrase) for phrase in phrases_of([folded(concept.name)])}:
                named_after[key].append(concept)
        candidates = []
        for key, counted in sorted(forms.items()):
            if counted.total() >= least_seeds:
                candidates.append(self._of_forms(counted, named_after[key]))
        return candidates

    def _of_forms(self, forms: Counter[str], concepts: Sequence[Concept]) -> Candidate:
        name = min(forms, key=lambda form: (-forms[form], form))
        text_terms = self._text_terms(forms)
        text_share = sum(term.share for term in text_terms)
        fitting = [concept for concept in concepts if self._heading_term(concept).share <= text_share]
        fitting = [concept for concept in fitting if len(self._carriers[concept.id]) > 1]
        fitting_ids = {concept.id for concept in fitting}
        topmost = sorted((one for one in fitting if fitting_ids.isdisjoint(one.ancestors)), key=lambda one: one.id)
        return Candidate(
            name=name,
            terms=(*map(self._heading_term, topmost), *text_terms),
            stems=stems_of(name),
            headings=frozenset(concept.id for concept in topmost),
            branches=frozenset(key for concept in topmost for key in (concept.id, *concept.ancestors)),
        )


def _common_ancestors(own: Iterable[Concept], above: Iterable[Concept]) -> dict[str, Concept]:
    """The headings where branches of the seeds' own meet. One that only sorts, as "Neoplasms by Site", is no topic."""
    branches = defaultdict(set)
    for concept in own:
        for number in concept.tree_numbers:
            while "." in number:
                branches[number.rpartition(".")[0]].add(number)
                number = number.rpartition(".")[0]
    return {
        concept.id: concept
        for concept in above
        if " by " not in concept.name and any(len(branches[number]) > 1 for number in concept.tree_numbers)
    }


def _in_natural_order(name: str) -> str:
    return folded(" ".join(reversed(name.split(", "))))


def _stems_in_order(phrase: str) -> tuple[str, ...]:
    return tuple(stem(plain(word)) for word in phrase.split())


def _title_and_abstract(citation: Citation) -> list[str]:
    """What `[tiab]` searches."""
    passages = citation.passages
    return [*passages.get("title", ()), *passages.get("abstract", ()), *passages.get("keywords", ())]
