"""A search strategy from seed articles: drafting it, and showing what it finds and misses."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple, NotRequired, TypedDict

from analytics.search import strategy as drafting
from analytics.search.background import pubmed_background
from analytics.search.candidates import Candidate, Seeds, stems_of
from analytics.search.parser import parse
from analytics.search.query import Term, terms_of
from kb.errors import NotFoundError
from kb.services.search import Hit, QueryError, Searcher
from kb.services.searching import citations
from kb.services.searching.chosen import UnknownArticle, choose
from loaders.errors import InputError
from loaders.records import tidy

MOST_TERMS = 500  # in all groups together
_OTHER_CONCEPTS = 15
_CATCHERS = 4  # terms that are offered for a seed that a group misses
_EXPLAINED_MISSES = 20  # each offered term costs a search


class GivenGroup(TypedDict):
    """Terms in PubMed's syntax, any of which may match."""

    name: NotRequired[str]
    terms: Sequence[str]


class TermResult(TypedDict):
    """`seeds` is the number that it finds. A term with a `fault` is left out of the query."""

    query: str
    hits: int
    seeds: int
    fault: str | None


class GroupResult(TypedDict):
    name: str
    terms: list[TermResult]
    hits: int
    seeds: int


class Catcher(TypedDict):
    """A term that would let a missed seed through a group, and how many hits the strategy would gain with it."""

    query: str
    addedHits: int


class Obstacle(TypedDict):
    """A group that does not find a seed. `group` counts from 0."""

    group: int
    name: str
    catchers: list[Catcher]


class MissedSeed(TypedDict):
    id: str
    localId: str | None
    title: str
    obstacles: list[Obstacle]


class OtherConcept(TypedDict):
    """`share` is the part of PubMed that its terms would find, by estimate."""

    name: str
    terms: list[str]
    seeds: int
    share: float


class Strategy(TypedDict):
    query: str
    hits: int
    scope: str
    groups: list[GroupResult]
    seeds: list[Hit]
    unknown: list[UnknownArticle]
    missed: list[MissedSeed]
    otherConcepts: list[OtherConcept]


class _Tried(NamedTuple):
    """A group with what it finds in the whole knowledge base. `text` is empty if it has no usable term."""

    result: GroupResult
    text: str
    found: set[str]
    stems: frozenset[str]


def strategy(searcher: Searcher, given: Sequence[str], groups: Sequence[GivenGroup] | None = None) -> Strategy:
    """Drafts the groups, unless they are given."""
    ids, unknown = choose(searcher.store, given, searcher.corpus)
    if not ids:
        raise NotFoundError(unknown[0]["reason"]) if unknown else InputError("Name at least one seed article")
    if groups and sum(len(group["terms"]) for group in groups) > MOST_TERMS:
        raise InputError(f"A strategy may have at most {MOST_TERMS} terms")
    bench = Workbench(searcher, ids)
    tried = [bench.try_group(group) for group in (bench.draft() if groups is None else groups)]
    used = [group for group in tried if group.text]
    found = set.intersection(*(group.found for group in used)) if used else set()
    seeds = list(searcher.describe(ids))
    missed = [seed for seed in seeds if used and seed["id"] not in found]
    return Strategy(
        query=" AND ".join(group.text for group in used),
        hits=len(searcher.in_corpus(found)),
        scope=searcher.scope(),
        groups=[group.result for group in tried],
        seeds=seeds,
        unknown=unknown,
        missed=[bench.explain_miss(seed, tried, place < _EXPLAINED_MISSES) for place, seed in enumerate(missed)],
        otherConcepts=bench.other_concepts({term["query"] for group in tried for term in group.result["terms"]}),
    )


class Workbench:
    """Some seeds, their concepts, and the articles to try terms on."""

    def __init__(self, searcher: Searcher, ids: Sequence[str]) -> None:
        self._searcher = searcher
        self._found: dict[str, set[str]] = {}
        whole = citations.whole(searcher.store, ids, searcher.nlm_only)
        self._seeds = Seeds([whole[key] for key in sorted(ids)], searcher.thesaurus, pubmed_background())

    @cached_property
    def _ranked(self) -> list[Candidate]:
        size = len(self._seeds.ids)
        return drafting.ranked(self._seeds.candidates(drafting.least_seeds(size)), size)

    @cached_property
    def _of_any_seed(self) -> list[Candidate]:
        return self._seeds.candidates(least_seeds=1)

    def draft(self) -> list[GivenGroup]:
        groups = []
        for group in drafting.draft(self._ranked, self._seeds.ids, self._find):
            widened = drafting.Group(tuple(map(self._with_entry_terms, group.concepts)))
            groups.append(GivenGroup(name=group.name, terms=[term.query for term in widened.terms]))
        return groups

    def _with_entry_terms(self, candidate: Candidate) -> Candidate:
        """For a heading, also the entry terms that no seed has, but other stored articles do."""
        if candidate.concept is None:
            return candidate
        return self._seeds.of_concept(candidate.concept, self._searcher.is_written)

    def _find(self, term: str) -> set[str]:
        if term not in self._found:
            query = self._searcher.compile(term)
            self._found[term] = self._searcher.index.find(query.criterion(query.root))
        return self._found[term]

    def try_group(self, group: GivenGroup) -> _Tried:
        results = []
        texts = []
        found: set[str] = set()
        stems: set[str] = set()
        for term in dict.fromkeys(map(tidy, group["terms"])):
            try:
                hits = self._find(term)
            except QueryError as error:
                results.append(TermResult(query=term, hits=0, seeds=0, fault=error.fault["message"]))
                continue
            root = parse(term).root
            texts.append(term if isinstance(root, Term) and root.field else f"({term})")
            found |= hits
            stems.update(*(stems_of(part.text) for part in terms_of(root)))
            results.append(TermResult(query=term, hits=self._count(hits), seeds=self._seeds_in(hits), fault=None))
        name = group.get("name") or next(iter(group["terms"]), "")
        result = GroupResult(name=name, terms=results, hits=self._count(found), seeds=self._seeds_in(found))
        return _Tried(result, f"({' OR '.join(texts)})" if texts else "", found, frozenset(stems))

    def _count(self, ids: set[str]) -> int:
        return len(self._searcher.in_corpus(ids))

    def _seeds_in(self, ids: set[str]) -> int:
        return len(self._seeds.ids & ids)

    def explain_miss(self, seed: Hit, groups: Sequence[_Tried], with_catchers: bool) -> MissedSeed:
        obstacles = []
        for place, group in enumerate(groups):
            if group.text and seed["id"] not in group.found:
                catchers = self._catchers(seed["id"], group, groups) if with_catchers else []
                obstacles.append(Obstacle(group=place, name=group.result["name"], catchers=catchers))
        return MissedSeed(id=seed["id"], localId=seed["localId"], title=seed["title"], obstacles=obstacles)

    def _catchers(self, seed: str, group: _Tried, groups: Sequence[_Tried]) -> list[Catcher]:
        others = [other for other in groups if other.text and other is not group]
        # A term for the concept of another group would catch the seed only by making this group pointless.
        taken = frozenset().union(*(other.stems for other in others)) - group.stems
        candidates = [candidate for candidate in self._of_any_seed if candidate.stems.isdisjoint(taken)]
        catchers = []
        for term in drafting.catchers(seed, candidates, group.stems, len(self._seeds.ids))[:_CATCHERS]:
            added = (self._find(term.query) - group.found).intersection(*(other.found for other in others))
            catchers.append(Catcher(query=term.query, addedHits=self._count(added)))
        return catchers

    def other_concepts(self, used_terms: set[str]) -> list[OtherConcept]:
        concepts = []
        for candidate in drafting.unlike_each_other(self._ranked, used_terms, _OTHER_CONCEPTS):
            terms = [term.query for term in candidate.terms]
            seeds = len(candidate.seeds)
            concepts.append(OtherConcept(name=candidate.name, terms=terms, seeds=seeds, share=candidate.share))
        return concepts
