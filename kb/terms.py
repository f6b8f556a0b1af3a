"""Looking up terms: by name, by similarity, and in rules."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

import cypher
from analytics import arrays
from analytics.distributional import Distribution, Labels
from analytics.tensors import RELATED_TO
from analytics.text.mentions import phrase_id
from kb.errors import NotFoundError
from kb.models import Models
from kb.store import Store
from loaders.errors import InputError
from loaders.records import tidy

SIMILAR = 10  # SIMILAR_TO edges of a term
BASES = ("mesh", "indexing", "statements")


def names_of(store: Store, ids: Iterable[str]) -> dict[str, str]:
    return dict(store.value("build.names", ids=list(ids)))


def find_term(store: Store, given: str, *labels: str) -> dict[str, Any]:
    """By id, name or entry term, in any case. `labels` are the kinds of term that will do; by default, all."""
    given = tidy(given)

    def by_any_name(label: str) -> list[Any]:
        text = cypher.statement("lookup.term_by_any_name", label=label)
        return list(store.run(text, {"lower": given.lower()})) if label in labels or not labels else []

    for search in (
        lambda: store.records("lookup.term", given=given),
        lambda: by_any_name("Heading"),
        lambda: store.records("lookup.term", given=phrase_id(given)),
        lambda: by_any_name("Retired"),
        lambda: by_any_name("Supplement"),
    ):
        for term in search():
            if not labels or set(labels) & set(term["labels"]):
                return dict(term)
    raise NotFoundError(f"No {'MeSH heading' if labels else 'term'} {given!r} in the knowledge base")


def roots(store: Store, given: str) -> list[str]:
    """The headings that a name means, or all that a tree number or a category's letter covers."""
    if re.fullmatch(r"[A-Za-z](\d\d(\.\d{3})*)?", given.strip()):
        if found := store.value("lookup.under_number", number=given.strip().upper()):
            return found
        raise NotFoundError(f"No heading has the tree number {given!r}")
    return [find_term(store, given, "Heading")["id"]]


def rules(store: Store, term: str | None, basis: str | None, limit: int) -> list[dict[str, Any]]:
    if basis not in (None, *BASES):
        raise InputError(f"No basis {basis!r}; choose from {', '.join(BASES)}")
    if term is None:
        return store.column("lookup.rules", basis=basis, limit=limit)
    return store.column("lookup.rules_about", id=find_term(store, term)["id"], basis=basis, limit=limit)


def similar(store: Store, models: Models, term: str, limit: int) -> list[dict[str, Any]]:
    """SIMILAR_TO where it has the answer, else the exact cosines. `shared` are the statements that weigh most."""
    distribution, labels = models.get(Distribution), models.get(Labels)
    if (own := distribution.row(term)) is None:
        return []
    vector = distribution.rows[own]
    found = [tuple(pair) for pair in store.records("lookup.similar", id=term)] if limit <= SIMILAR else []
    if not found:
        cosines = distribution.rows @ vector.toarray().ravel()
        cosines[own] = 0
        best = np.argsort(-cosines, kind="stable")[:limit].tolist()
        found = [(labels.terms[i], round(min(float(cosines[i]), 1), 6)) for i in best if cosines[i] > 0]
    shared = {}
    for other, _ in found[:limit]:
        row = distribution.row(other)
        columns, products = arrays.row(vector.multiply(distribution.rows[row if row is not None else own]), 0)
        shared[other] = [labels.column(i) for i in columns[np.argsort(-products, kind="stable")[:3]].tolist()]
    names = names_of(store, [*shared, *(key for pairs in shared.values() for _, key in pairs)])
    return [
        {
            "id": other,
            "name": names.get(other, other),
            "cosine": cosine,
            "shared": [("" if p == RELATED_TO else f"{p} ") + names.get(key, key) for p, key in shared[other]],
        }
        for other, cosine in found[:limit]
    ]
