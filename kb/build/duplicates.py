"""Linking each duplicate to the primary record of its group."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from analytics.duplicates.blocking import keys_of
from analytics.duplicates.citations import ABSTRACT_CHARACTERS
from analytics.duplicates.groups import Candidate, Group, Pair, candidate_of, find_groups
from kb.facts import duplicates as duplicate_verdicts
from kb.graph.store import Store, batches, step
from loaders.records import Article

CONFIRMED = "confirmed"  # starts the reason of a link that a curator made or confirmed

_LINKED_AT = "duplicatesRevision"  # in the marker: the revision of the facts that the links were made from
_LINKS_IN_A_TRANSACTION = 2_000
_TEXT_FIELDS = ("pmid", "pmcid", "doi", "title", "abstract", "journal", "volume", "issue", "pages", "version")


class _Link(NamedTuple):
    primary: str
    reason: str


def link_duplicates(store: Store) -> bool:
    """Brings the links up to date with the facts, and says whether any group changed. It is cheap if they are.

    The members of a changed group are marked as unbuilt.
    """
    if _is_current(store.marker()):
        return False
    with store.writing():
        revision = store.marker()["revision"]
        changed = _write_links(store, _links_of(_find_stored_groups(store)))
        store.write(step("marker.set", values={_LINKED_AT: revision}))
    return changed


def _is_current(marker: Mapping[str, Any]) -> bool:
    return marker.get(_LINKED_AT) == marker["revision"]


def _find_stored_groups(store: Store) -> list[Group]:
    """Two PMIDs are two works, so of PubMed's millions only those that resemble an article without one are kept."""
    verdicts = duplicate_verdicts.standing(store)
    judged_ids = {article_id for verdict in verdicts for article_id in verdict.ids}
    stored = list(_stored_citations(store, with_pmid=False))
    wanted_keys = set()
    for candidate, _ in stored:
        wanted_keys |= keys_of(candidate.citation)
    if stored or verdicts:
        for candidate, identifiers in _stored_citations(store, with_pmid=True):
            if candidate.citation.id in judged_ids or not wanted_keys.isdisjoint(keys_of(candidate.citation)):
                stored.append((candidate, identifiers))
    together = []
    apart = _parted_pairs(stored) - {verdict.ids for verdict in verdicts}
    for ids, verdict in verdicts:
        if verdict["verdict"] == "confirmed":
            together.append((*ids, f"{CONFIRMED} by {verdict['by']}"))
        else:
            apart.add(ids)
    return find_groups([candidate for candidate, _ in stored], together, apart)


class _Identifiers(NamedTuple):
    own: list[str]
    parted_from: list[str]  # those that a user said do not join the article to the one that has them


def _stored_citations(store: Store, with_pmid: bool) -> Iterator[tuple[Candidate, _Identifiers]]:
    statement = step("duplicates.citations", withPmid=with_pmid, abstractCharacters=ABSTRACT_CHARACTERS)
    for [node] in store.run(*statement):
        texts: dict[str, Any] = {name: node[name] or "" for name in _TEXT_FIELDS}
        article = Article(**texts, authors=node["authors"] or [], year=node["year"], indexing=node["indexing"] or [])
        identifiers = _Identifiers(article.identifiers, node["partedFrom"] or [])
        yield candidate_of(node["id"], article, node["hasBody"]), identifiers


def _parted_pairs(stored: list[tuple[Candidate, _Identifiers]]) -> set[Pair]:
    """Two records that a user has parted are two works."""
    parted = defaultdict(list)
    for candidate, identifiers in stored:
        for identifier in identifiers.parted_from:
            parted[identifier].append(candidate.citation.id)
    pairs = set()
    for candidate, identifiers in stored:
        for identifier in identifiers.own:
            for other_id in parted.get(identifier, ()):
                first, second = sorted((candidate.citation.id, other_id))
                pairs.add((first, second))
    return pairs


def _links_of(groups: list[Group]) -> dict[str, _Link]:
    links = {}
    for group in groups:
        primary, *others = group.ids
        for member in others:
            links[member] = _Link(primary, group.reasons[member])
    return links


def _write_links(store: Store, wanted: dict[str, _Link]) -> bool:
    """Only what differs is written. A link that is cut off half-way is found and mended the next time."""
    stored: dict[str, _Link] = {}
    for article_id, targets, is_labelled in store.records("duplicates.links"):
        is_sound = is_labelled and len(targets) == 1  # a merge or a removal of articles can leave it otherwise
        stored[article_id] = _Link(*targets[0]) if is_sound else _Link("", "")
    outdated = sorted(key for key in stored.keys() | wanted.keys() if stored.get(key) != wanted.get(key))
    regrouped = _regrouped_ids(outdated, stored, wanted)
    if any(not link.primary for link in stored.values()):  # the duplicate's own statements were never counted
        store.write(step("marker.set", values={"needsFull": "the primary record of a duplicate is gone"}))
    store.write_rows("duplicates.mark_unbuilt", regrouped)
    for ids in batches(outdated, _LINKS_IN_A_TRANSACTION):
        rows = [{"id": key, **wanted[key]._asdict()} for key in ids if key in wanted]
        store.write(step("duplicates.unlink", rows=ids), step("duplicates.link", rows=rows))
    return bool(regrouped)


def _regrouped_ids(outdated: list[str], stored: dict[str, _Link], wanted: dict[str, _Link]) -> list[str]:
    """The articles that get another primary, with their old and new primaries. A new reason alone changes nothing."""
    ids = set()
    for key in outdated:
        old_primary = stored[key].primary if key in stored else key
        new_primary = wanted[key].primary if key in wanted else key
        if old_primary != new_primary:
            ids |= {key, old_primary, new_primary}
    return sorted(ids - {"", None})
