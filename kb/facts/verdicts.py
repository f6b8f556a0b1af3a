"""Curators' verdicts on things that a build derives: a statement, a rule or a pair of duplicates.

A verdict is a node with no edges, so it outlives what it is about and applies again when a build finds that again.
"""

from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Literal, TypedDict

from kb.facts.curators import curator
from kb.graph.store import Store, facts_changed, step
from loaders.records import digest

Kind = Literal["statement", "rule", "duplicate"]
Judgement = Literal["confirmed", "rejected"]


class Verdict(TypedDict):
    kind: Kind
    about: list[str]  # a statement's subject, predicate and object; a rule's id; or two articles' ids, sorted
    text: str  # what was judged, in words
    verdict: Judgement
    by: str
    at: str


def key_of(kind: Kind, about: Sequence[str]) -> str:
    return f"{kind}:{digest(list(about))}"


def record(
    store: Store,
    kind: Kind,
    about: Sequence[str],
    verdict: Judgement,
    by: str | None = None,
    text: str = "",
    full_build: str | None = None,
) -> Verdict:
    """Replaces any earlier verdict on the same thing. `full_build` says why the next build must be a full one."""
    properties = {
        "kind": kind,
        "about": list(about),
        "text": text,
        "verdict": verdict,
        "by": curator(by),
        "at": datetime.now(UTC),
    }
    key = key_of(kind, about)
    store.write(step("verdicts.write", key=key, properties=properties), facts_changed(full_build))
    return store.value("verdicts.find", key=key)


def find(store: Store, kind: Kind, about: Sequence[str]) -> Verdict | None:
    return store.value("verdicts.find", key=key_of(kind, about))


def delete(store: Store, kind: Kind, about: Sequence[str], full_build: str | None = None) -> Verdict | None:
    """Returns the verdict that was deleted, if there was one."""
    found = find(store, kind, about)
    if found:
        store.write(step("verdicts.delete", key=key_of(kind, about)), facts_changed(full_build))
    return found


def of_kind(store: Store, kind: Kind) -> list[Verdict]:
    """The oldest first."""
    return store.column("verdicts.of_kind", kind=kind)
