"""Articles and corpora in the graph: finding, reading back and removing. article_loading.py writes articles."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

from kb.errors import NotFoundError, WouldLoseDataError
from kb.facts.identity import StoredArticle
from kb.facts.properties import fields_of
from kb.graph.store import Store, batches, facts_changed, step
from loaders.errors import InputError
from loaders.records import MAX_NAME, Article, as_doi, as_pmcid, as_pmid

CHUNK = 256  # articles that are worked on together
_CHUNK_TEXT = 600_000  # characters at which a chunk of full texts ends sooner
_DELETED_AT_ONCE = 200  # articles in a transaction: each takes a hundred edges or more along

AnyArticle = TypeVar("AnyArticle", bound=Article)


# Corpora


def check_corpus(name: str | None, weight: float | None) -> None:
    if name is not None and not 0 < len(name.strip()) <= MAX_NAME:
        raise InputError(f"A corpus needs a name of 1 to {MAX_NAME:,} characters")
    if weight is not None and not (math.isfinite(weight) and weight >= 0):
        raise InputError(f"A corpus's weight must be 0 or more, not {weight}")


def open_corpus(store: Store, name: str, weight: float | None) -> None:
    """Create the corpus, or give it a new weight."""
    weights = {corpus["name"]: corpus["weight"] for corpus in store.rows("articles.corpora")}
    write = step("articles.corpus", name=name, weight=weight)
    if name not in weights:
        store.write(write, facts_changed())
    elif weight is not None and weight != weights[name]:
        store.write(write, facts_changed("a corpus's weight changed"))


def require_corpus(store: Store, name: str | None) -> None:
    if name is None:
        return
    names = store.column("articles.corpora")
    if name not in names:
        raise NotFoundError(f"No corpus {name!r}; there are: {', '.join(names) or 'none'}")


# Deleting


def _delete(store: Store, ids: Sequence[str]) -> None:
    for batch in batches(ids, _DELETED_AT_ONCE):
        store.write(step("articles.delete", rows=batch), facts_changed(removed=len(batch)))


def delete_withdrawn(store: Store, pmids: Sequence[str]) -> Counter[str]:
    """Apply PubMed's deletions. An article that a curator has worked on, or that a user's own file gave, is marked."""
    found = store.rows("articles.withdrawn", pmids=list(dict.fromkeys(pmids)))
    kept = [row["id"] for row in found if row["isTheUsers"]]
    gone = [row["id"] for row in found if not row["isTheUsers"]]
    store.write_rows("articles.mark_deleted", kept, facts_changed())
    _delete(store, gone)
    return Counter({"deletions": len(pmids), "deleted": len(gone), "deleted by PubMed but kept and marked": len(kept)})


def remove(store: Store, ids: Sequence[str], corpus: str | None, force: bool) -> int:
    """Delete these articles; without any, the corpus with its statements and the articles that are in no other."""
    require_corpus(store, corpus)
    if ids:
        to_delete = sorted({resolve(store, given, corpus) for given in ids})
    else:
        to_delete = store.column("articles.only_in", corpus=corpus)
    if not force:
        _refuse_to_lose_curators_work(store, to_delete)
    _delete(store, to_delete)
    if not ids:
        sources = store.value("sources.keys_in_corpus", corpus=corpus)
        store.write_rows("sources.delete", sources)
        store.write(step("articles.delete_corpus", corpus=corpus), facts_changed("a corpus was removed"))
    return len(to_delete)


def _refuse_to_lose_curators_work(store: Store, ids: Sequence[str]) -> None:
    [(decisions, reviews)] = store.records("articles.curators_work", ids=ids)
    if decisions:
        raise WouldLoseDataError(f"{decisions:,} curators' decision{'s' * (decisions > 1)} would be removed too")
    if reviews:
        raise WouldLoseDataError(f"{reviews:,} reviewed record{'s' * (reviews > 1)} would be removed too")


# Finding and reading


def resolve(store: Store, given: str, corpus: str | None = None) -> str:
    """The id of the article that an identifier, or a file's own id, stands for."""
    given = str(given).strip()
    require_corpus(store, corpus)
    by_identifier = _by_shared_doi(store, given) or store.column("articles.resolve", keys=_keys_meant_by(given))
    by_own_id = store.column("articles.resolve_own", given=given)  # quick, but knows only each article's first own id
    if corpus or not (by_identifier or by_own_id):
        by_own_id = store.column("articles.resolve_local", given=given, corpus=corpus)
    ids = by_own_id if corpus and by_own_id else sorted({*by_identifier, *by_own_id})
    if not ids:
        raise NotFoundError(f"No article {given!r} in the knowledge base")
    if len(ids) > 1:
        advice = "give --corpus for a file's own id"
        if given.isdigit() and given in by_identifier:
            advice += f", or write pmid:{given}"
        raise NotFoundError(f"{given!r} stands for {len(ids)} articles ({', '.join(ids[:5])}); {advice}")
    return ids[0]


def _by_shared_doi(store: Store, given: str) -> list[str]:
    """A DOI that several works have is never taken for one of them."""
    doi = as_doi(given)
    works = store.records("articles.sharing_doi", doi=doi) if doi else []
    if len(works) > 1:
        listed = "; ".join(f"{article_id} ({title[:60]})" for article_id, title in works[:5])
        raise NotFoundError(f"{len(works)} articles share the DOI {doi}; give the id of one: {listed}")
    return [article_id for article_id, _ in works]


def _keys_meant_by(given: str) -> list[str]:
    """The text itself, and each identifier that it can be read as."""
    keys = [given, as_doi(given)]
    if given.upper().startswith("PMC"):
        keys.append(as_pmcid(given))
    with suppress(ValueError):
        keys.append(as_pmid(given))
    return [key for key in keys if key]


def as_stored(store: Store, given: str) -> str:
    """For ids that came from the graph: a stored PMID is that, even if some file used the number too."""
    if given.isdigit() and store.column("articles.resolve", keys=[given]):
        return f"pmid:{given}"
    return given


def ids_in(store: Store, corpus: str | None = None, indexed: bool = False) -> list[str]:
    require_corpus(store, corpus)
    return store.joined("articles.ids", corpus=corpus, indexed=indexed)


def unbuilt_ids(store: Store) -> list[str]:
    """Of the articles that have changed since the last build."""
    return store.joined("articles.unbuilt")


def texts(store: Store, ids: Sequence[str]) -> Iterator[StoredArticle]:
    """The stored articles with these ids, in order, with the fields that a build or a method reads."""
    for page in batches(ids, CHUNK):
        for node in store.column("articles.texts", ids=page):
            yield StoredArticle(**fields_of(node), graph_id=node["id"])


def chunks(articles: Iterator[AnyArticle]) -> Iterator[list[AnyArticle]]:
    """The articles in lists of a size to work on. A fault in the input is raised after those that preceded it."""
    chunk: list[AnyArticle] = []
    characters = 0
    try:
        for article in articles:
            chunk.append(article)
            characters += len(article.abstract) + len(article.body)
            if len(chunk) >= CHUNK or characters >= _CHUNK_TEXT:
                yield chunk
                chunk = []
                characters = 0
    except InputError:
        if chunk:
            yield chunk
        raise
    if chunk:
        yield chunk
