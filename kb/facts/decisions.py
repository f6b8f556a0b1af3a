"""Curators' decisions: reading them, and letting them override suggestions. kb/services/review.py makes them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, Literal, TypedDict, cast

import cypher
from analytics.methods.suggestions import Suggestion
from kb.facts.items import Kind, notation
from kb.graph.store import Step, Store

_EDGE_TYPES = {"ACCEPTED": "ACCEPTED", "REJECTED": "REJECTED"}  # only these may be written into a statement


class _Edge(TypedDict):
    heading: str
    name: str
    decision: Literal["accepted", "rejected"]
    retired: bool
    major: bool | None
    qualifiers: list[str] | None
    majorQualifiers: list[str] | None


class StoredDecision(_Edge):
    """One curator's decision on an article. `counts` is true for the latest on its term."""

    id: str
    localId: str | None
    by: str | None
    at: str | None
    counts: bool


class CountingDecision(_Edge):
    pmid: str | None
    kind: Kind


class Disagreement(TypedDict):
    """Curators who decided differently on one term of one article."""

    id: str
    localId: str | None
    heading: str
    name: str
    counts: str
    overruled: list[str]


Decisions = dict[str, CountingDecision]  # of one article, by term


def create(label: str, rows: list[dict[str, Any]]) -> Step:
    return cypher.statement("decisions.create", type=_EDGE_TYPES[label]), {"rows": rows}


def of_all_curators(store: Store, corpus: str | None = None) -> list[StoredDecision]:
    return cast(list[StoredDecision], store.rows("decisions.all", corpus=corpus))


def latest(store: Store, corpus: str | None = None) -> list[StoredDecision]:
    """The decision that counts for each pair."""
    return [decision for decision in of_all_curators(store, corpus) if decision["counts"]]


def of_articles(store: Store, keys: Sequence[str]) -> dict[str, Decisions]:
    """The decisions that count, for articles by any identifier."""
    found: dict[str, Decisions] = defaultdict(dict)
    for row in store.rows("decisions.of_articles", keys=list(keys)) if keys else []:
        found[row["key"]][row["heading"]] = cast(CountingDecision, row)
    return found


def _disagree(first: StoredDecision, second: StoredDecision) -> bool:
    """An acceptance that says nothing of stars and qualifiers agrees with any other."""
    if first["decision"] != second["decision"]:
        return True
    if first["qualifiers"] is None or second["qualifiers"] is None:
        return False
    return set(notation(first).split("/")) != set(notation(second).split("/"))


def _in_words(decision: StoredDecision) -> str:
    return f"{decision['by'] or 'someone'} {decision['decision']} {notation(decision)}"


def disagreements(store: Store, corpus: str | None) -> list[Disagreement]:
    found = []
    for _, on_one_term in groupby(of_all_curators(store, corpus), lambda row: (row["id"], row["heading"])):
        *earlier, counting = on_one_term
        if overruled := [decision for decision in earlier if _disagree(decision, counting)]:
            found.append(
                Disagreement(
                    id=counting["id"],
                    localId=counting["localId"],
                    heading=counting["heading"],
                    name=counting["name"],
                    counts=_in_words(counting),
                    overruled=list(map(_in_words, overruled)),
                )
            )
    return found


def override(suggestions: list[Suggestion], decisions: Mapping[str, CountingDecision]) -> list[Suggestion]:
    """Accepted headings come first, with score 1; rejected ones last, with score 0."""
    decisions = {term_id: row for term_id, row in decisions.items() if row["kind"] == "heading"}
    if not decisions:
        return suggestions
    suggested = {suggestion.id: suggestion for suggestion in suggestions}
    in_rank_order = [term_id for term_id in suggested | decisions if term_id in decisions]
    accepted = []
    rejected = []
    for term_id in in_rank_order:
        decision = decisions[term_id]
        if decision["retired"]:
            continue
        suggestion = suggested.get(term_id) or Suggestion(term_id, decision["name"], 0, False)
        if decision["decision"] == "accepted":
            accepted.append(replace(suggestion, score=1.0, recommended=True, decision="accepted"))
        else:
            rejected.append(replace(suggestion, score=0.0, recommended=False, decision="rejected"))
    undecided = [suggestion for suggestion in suggestions if suggestion.id not in decisions]
    return accepted + undecided + rejected
