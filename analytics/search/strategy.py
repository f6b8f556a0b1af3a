"""Drafting a search strategy: groups of concepts, with OR inside a group and AND between the groups.

A group is as good as it is unlikely to find so many seeds by chance, given how much of PubMed it finds. Each concept
in it has a price, or a group would collect one odd word from every seed.
"""

import math
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from analytics.search.candidates import Candidate, SearchTerm

# These were chosen on the 12th to 42nd largest topics of medline-modern, and on broad topics made up from
# the articles outside its ten largest.
CONCEPT_PRICE = 12.0  # in nats, like `surprise`
AKIN_CONCEPT_PRICE = 5.0  # for one that shares a word or a branch of the tree with the group
WORD_PRICE = 2.0  # for each word of a first concept that is no heading: the seeds have far more words than headings
MISS_PRICE = 4.0  # for each seed that a group does not find, which stands for many missed articles
BROADEST_TOPIC = 0.2  # of PubMed; Neoplasms is narrower, and Animals is broader
LEAST_SURPRISE_PER_SEED = 2.5  # of a further group: it finds at most about a twelfth of PubMed
BY_CHANCE = (0.6, 0.97)  # if a further group keeps a share of the hits in this range, the seeds may have it by chance
MOST_GROUPS = 3
MOST_CONCEPTS = 6  # in a group
_RARE_ENOUGH = 6.0  # nats, or one record in 400: a term that would catch a seed gains nothing by being rarer
_LEAST_SEEDS_IF_UNRELATED = 3  # among thousands of words, some are in two seeds by chance
_LEAST_GAIN_IF_UNRELATED = 2  # seeds; and one of those words will be in any one missed seed
_AKIN_CATCHER_BONUS = 9.0  # nats, which is more than rarity can give
_STARTS = 5  # concepts from each of which a group is grown


class Group(NamedTuple):
    concepts: tuple[Candidate, ...]

    @property
    def name(self) -> str:
        return ", ".join(concept.name for concept in self.concepts)

    @property
    def seeds(self) -> frozenset[str]:
        return frozenset().union(*(concept.seeds for concept in self.concepts))

    @property
    def share(self) -> float:
        return min(sum(concept.share for concept in self.concepts), 1.0)

    @property
    def terms(self) -> list[SearchTerm]:
        """Headings first."""
        terms = {term.query: term for concept in self.concepts for term in concept.terms}
        return sorted(terms.values(), key=lambda term: term.query.endswith("[tiab]"))

    def is_akin_to(self, candidate: Candidate) -> bool:
        return any(candidate.is_akin_to(concept) for concept in self.concepts)


def surprise(found: int, seeds: int, share: float) -> float:
    """The log-likelihood ratio of finding so many of the seeds with a term that finds `share` of PubMed (Dunning)."""
    rate = found / seeds
    if rate <= share:
        return 0.0
    for_the_missed = (seeds - found) * math.log((1 - rate) / (1 - share)) if found < seeds else 0.0
    return found * math.log(rate / share) + for_the_missed


def least_seeds(seeds: int) -> int:
    """How many seeds must share a concept."""
    return 1 if seeds < 3 else max(2, seeds // 20)


def ranked(candidates: Sequence[Candidate], seeds: int) -> list[Candidate]:
    """Those that are over-represented among the seeds, the most telling first."""

    def telling(candidate: Candidate) -> float:
        return surprise(len(candidate.seeds), seeds, candidate.share)

    return sorted(filter(telling, candidates), key=telling, reverse=True)


def draft(
    ranked_candidates: Sequence[Candidate], seeds: frozenset[str], find: Callable[[str], set[str]]
) -> list[Group]:
    """The best group that can be grown, and then each other concept that the seeds do not all have by chance.

    `find` gives the stored articles that a term finds.
    """
    subjects = [one for one in ranked_candidates if not one.is_publication_type]  # a type is only a group by itself
    subjects = [one for one in subjects if max(term.share for term in one.terms) <= BROADEST_TOPIC] or subjects
    if not subjects:
        return []
    starts = sorted(subjects, key=lambda one: _first_price(one) - _worth(Group((one,)), seeds))[:_STARTS]
    grown = [_grown(start, subjects, seeds) for start in starts]
    groups = [max(grown, key=lambda pair: pair[0])[1]]

    def hits(group: Group) -> set[str]:
        return set().union(*(find(term.query) for term in group.terms))

    for candidate in ranked_candidates:
        if len(groups) < min(MOST_GROUPS, len(seeds)) and _is_another_concept(candidate, groups, seeds):
            further = Group((candidate,))
            so_far = set.intersection(*map(hits, groups))
            kept = len(so_far & hits(further)) / max(len(so_far), 1)
            if not BY_CHANCE[0] < kept < BY_CHANCE[1]:
                groups.append(further)
    return groups


def _worth(group: Group, seeds: frozenset[str]) -> float:
    found = len(group.seeds)
    return surprise(found, len(seeds), group.share) - MISS_PRICE * (len(seeds) - found)


def _first_price(candidate: Candidate) -> float:
    return 0.0 if candidate.concept else WORD_PRICE * len(candidate.name.split())


def _price(candidate: Candidate, group: Group, found: frozenset[str]) -> float:
    """Of adding a concept to a group that has found some seeds."""
    gain = len(candidate.seeds - found)
    if gain and group.is_akin_to(candidate):
        return AKIN_CONCEPT_PRICE
    if gain >= _LEAST_GAIN_IF_UNRELATED and len(candidate.seeds) >= _LEAST_SEEDS_IF_UNRELATED:
        return CONCEPT_PRICE
    return math.inf


def _grown(start: Candidate, candidates: Sequence[Candidate], seeds: frozenset[str]) -> tuple[float, Group]:
    """Adds the concept that gains most, for as long as one gains more than its price. Gives the net worth too."""
    group = Group((start,))
    paid = _first_price(start)
    while len(group.concepts) < MOST_CONCEPTS and group.seeds != seeds:
        found = group.seeds
        best = (_worth(group, seeds), 0.0, group)
        for candidate in candidates:
            price = _price(candidate, group, found)
            if price < math.inf:
                wider = Group((*group.concepts, candidate))
                best = max(best, (_worth(wider, seeds) - price, price, wider), key=lambda option: option[0])
        _, price, chosen = best
        if chosen is group:
            break
        group = chosen
        paid += price
    return _worth(group, seeds) - paid, group


def _is_another_concept(candidate: Candidate, groups: Sequence[Group], seeds: frozenset[str]) -> bool:
    """Whether all the seeds have it, and it is telling, and no group is about it yet."""
    if candidate.seeds != seeds:
        return False
    if any(group.is_akin_to(candidate) or not set(group.terms).isdisjoint(candidate.terms) for group in groups):
        return False
    return surprise(len(seeds), len(seeds), candidate.share) >= LEAST_SURPRISE_PER_SEED * len(seeds)


def unlike_each_other(candidates: Sequence[Candidate], used_terms: Collection[str], most: int) -> list[Candidate]:
    """The first candidates that share no term with the strategy, or with one before them."""
    taken = set(used_terms)
    chosen: list[Candidate] = []
    for candidate in candidates:
        queries = {term.query for term in candidate.terms}
        if len(chosen) < most and taken.isdisjoint(queries):
            chosen.append(candidate)
            taken |= queries
    return chosen


def catchers(seed: str, candidates: Sequence[Candidate], stems: Collection[str], seeds: int) -> list[SearchTerm]:
    """Terms that find a missed seed, the best first: those that share a word with the group, or find other seeds."""
    worth: dict[SearchTerm, float] = {}
    for candidate in candidates:
        bonus = 0 if candidate.stems.isdisjoint(stems) else _AKIN_CATCHER_BONUS
        for term in candidate.terms:
            if seed in term.seeds:
                # The missed seed itself is no evidence: every word of its text finds it.
                of_others = surprise(len(term.seeds) - 1, seeds - 1, term.share) if seeds > 1 else 0.0
                is_heading = not term.query.endswith("[tiab]")
                rarity = min(-math.log(term.share), _RARE_ENOUGH) / 2
                worth[term] = max(worth.get(term, 0.0), of_others + bonus + rarity + is_heading)
    return sorted(worth, key=lambda term: (-worth[term], term.query))
