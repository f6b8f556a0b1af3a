"""Reviewing: an article's record, curators' decisions on it, and finishing it."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Literal, NamedTuple, TypedDict

from analytics.mesh.names import Indexed
from kb.errors import ConflictError, NotFoundError
from kb.facts import articles, decisions, records, reviews
from kb.facts.curators import curator
from kb.facts.items import Item, notation
from kb.facts.records import ArticleRecord, Suggested, Suggester
from kb.facts.terms import find_entry
from kb.graph.store import Step, Store, batches, step
from kb.services.annotate import Annotator, Request
from loaders.errors import InputError

_BATCH = 500  # articles in one transaction


@dataclass(frozen=True)
class Change:
    """One decision to make. A `decision` of None takes one back.

    `heading` is an id, a name or an entry term, of a supplementary concept or a publication type too. It may carry a
    star and qualifiers, as in "*Asthma/drug therapy". A bare heading keeps those that the record has, unless it is
    `exact`.
    """

    article: str
    heading: str
    decision: Literal["accepted", "rejected"] | None = "accepted"
    exact: bool = False
    by: str | None = None  # who decided, where that is not the same for all changes


class Outcome(TypedDict):
    """How a term of an article stands after a change: `decision` is the one that counts, and `entry` its notation."""

    id: str
    heading: str
    name: str
    entry: str
    decision: str | None
    by: str | None


class ResolvedChange(NamedTuple):
    article: str
    term: str
    name: str
    decision: str | None
    details: Indexed | None  # None keeps the star and qualifiers that the record has
    by: str | None  # for taking back, None means whoever decided last


def suggester(annotator: Annotator, method: str = "best") -> Suggester:
    request = Request(method, allowed=annotator.allowed((), ()))

    def suggest(ids: list[str]) -> dict[str, Suggested]:
        answers = annotator.of_stored(ids, request, cut=False)
        return {answer.id: _recommended(answer.as_dict()) for answer in answers}

    return Suggester(suggest, always=method != "best")


def _recommended(answer: Mapping[str, Any]) -> Suggested:
    """An answer's recommended suggestions, in the form of the stored ones. What a curator accepted is no suggestion."""

    def chosen(suggestions: Iterable[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
        return [one for one in suggestions if one["recommended"] and not one.get("decision")]

    terms = []
    for term in chosen(answer["headings"]) + chosen(answer.get("supplements", ())):
        qualifiers = chosen(term.get("qualifiers", ()))
        terms.append(
            {
                "id": term["id"],
                "score": term["score"],
                "major": term.get("major"),
                "qualifiers": [qualifier["name"] for qualifier in qualifiers],
                "majorQualifiers": [qualifier["name"] for qualifier in qualifiers if qualifier["major"]],
            }
        )
    types = [publication_type["name"] for publication_type in chosen(answer.get("publicationTypes", ()))]
    return Suggested(terms, types)


class Reviewer:
    """`annotator` is None while nothing is built. Decisions can be made even then; the first build pins them."""

    def __init__(self, store: Store, annotator: Annotator | None) -> None:
        self.store = store
        self.suggester = suggester(annotator) if annotator else None

    def record(self, article: str, corpus: str | None) -> ArticleRecord:
        article_id = articles.resolve(self.store, article, corpus)
        return self.records([article_id])[article_id]

    def records(self, ids: Iterable[str]) -> dict[str, ArticleRecord]:
        return records.of_articles(self.store, ids, self.suggester)

    def decide(
        self, changes: Iterable[Change], by: str | None, corpus: str | None, revision: str | None = None
    ) -> list[Outcome]:
        """All changes are checked before any is made."""
        resolved = list(self.resolve(changes, by, corpus))
        self.apply(resolved, revision)
        standing = self.records({change.article for change in resolved})
        return [_outcome(change, standing[change.article]) for change in resolved]

    def resolve(self, changes: Iterable[Change], by: str | None, corpus: str | None) -> Iterator[ResolvedChange]:
        article_ids: dict[str, str] = {}
        for change in changes:
            if change.decision not in ("accepted", "rejected", None):
                raise InputError(f"A decision is accepted or rejected, not {change.decision!r}")
            if change.article not in article_ids:
                article_ids[change.article] = articles.resolve(self.store, change.article, corpus)
            yield self.resolve_term(article_ids[change.article], change, change.by or by)

    def resolve_term(self, article_id: str, change: Change, by: str | None) -> ResolvedChange:
        term, details = find_entry(self.store, change.heading, "Heading", "Supplement", "Retired")
        if "Retired" in term["labels"] and change.decision == "accepted":
            has_it = any(item["id"] == term["id"] for item in self.records([article_id])[article_id]["items"])
            if not has_it:
                raise NotFoundError(f"MeSH has retired {term['name']!r}, so it cannot be added to a record")
        if "Supplement" in term["labels"] and details.major:
            raise InputError(f"{term['name']} is a supplementary concept, which takes no star")
        if change.decision == "rejected" and details.qualifiers:
            raise InputError(
                f"A rejection takes out the whole heading {term['name']}; to drop a qualifier, accept the heading with"
                " those that it should keep"
            )
        states_details = change.exact or details.major or details.qualifiers
        return ResolvedChange(
            article=article_id,
            term=term["id"],
            name=term["name"],
            decision=change.decision,
            details=details if states_details else None,
            by=curator(by) if change.decision or by else None,
        )

    def apply(self, resolved: Sequence[ResolvedChange], revision: str | None = None) -> None:
        by_article: dict[str, list[ResolvedChange]] = {}
        for change in resolved:
            by_article.setdefault(change.article, []).append(change)
        if len(by_article) > _BATCH:  # one transaction checks its own articles
            _refuse_finished(set(reviews.finished_ids(self.store)) & by_article.keys())
        for ids in batches(by_article, _BATCH):
            of_batch = [change for article_id in ids for change in by_article[article_id]]
            reviews.change(self.store, ids, self._steps_for(of_batch), self.suggester, revision)

    def _steps_for(self, changes: Sequence[ResolvedChange]) -> Callable[[reviews.Records], Iterator[Step]]:
        def steps(standing: reviews.Records) -> Iterator[Step]:
            if missing := {change.article for change in changes} - standing.keys():
                raise NotFoundError(f"The article {min(missing)} was removed meanwhile")
            _refuse_finished({record["id"] for record in standing.values() if record["finished"]})
            deciders = {change.article: change.by for change in changes if change.decision}
            for by in set(deciders.values()):
                own = [standing[article_id] for article_id, decider in deciders.items() if decider == by]
                yield reviews.opening(filter(self._has_base, own), by)
            yield from _edge_steps(changes, standing)

        return steps

    def _has_base(self, record: ArticleRecord) -> bool:
        return self.suggester is not None or any(item["kind"] == "heading" for item in record["base"])

    def accept_recommended(self, article: str, by: str | None, corpus: str | None) -> list[Outcome]:
        """Accept each suggestion of the record on which nobody has decided."""
        record = self.record(article, corpus)
        guesses = [item for item in record["items"] if item["origin"] == "suggested" and item["inMesh"]]
        return self._decide_items(record, [(item, "accepted") for item in guesses], by)

    def take_differences(
        self, article: str, headings: Sequence[str], by: str | None, corpus: str | None
    ) -> list[Outcome]:
        """Make decisions of the record's differences: of those on these headings, or of all."""
        record = self.record(article, corpus)
        offered = {difference["item"]["id"]: difference for difference in record["differences"]}
        wanted = [find_entry(self.store, name, "Heading", "Supplement", "Retired")[0] for name in headings]
        for term in wanted:
            if term["id"] not in offered:
                raise NotFoundError(f"The record of {record['id']} has no difference on {term['name']}")
        taken = [offered[term["id"]] for term in wanted] or list(offered.values())
        to_decide = [(one["item"], "rejected" if one["change"] == "removed" else "accepted") for one in taken]
        return self._decide_items(record, to_decide, by)

    def _decide_items(
        self, record: ArticleRecord, to_decide: Sequence[tuple[Item, str]], by: str | None
    ) -> list[Outcome]:
        changes = [
            ResolvedChange(record["id"], item["id"], item["name"], decision, details_of(item), curator(by))
            for item, decision in to_decide
        ]
        self.apply(changes, record["revision"])
        standing = self.records([record["id"]])[record["id"]]
        return [_outcome(change, standing) for change in changes]

    def finish(self, given: Sequence[str], by: str | None, corpus: str | None, revision: str | None) -> Counter[str]:
        ids = self._ids(given, corpus)
        already = len(set(reviews.finished_ids(self.store)).intersection(ids))
        reviews.finish(self.store, ids, curator(by), self.suggester, revision)
        return Counter({"finished": len(ids) - already, "finished before": already})

    def reopen(self, given: Sequence[str], by: str | None, corpus: str | None, revision: str | None) -> Counter[str]:
        ids = self._ids(given, corpus)
        finished = len(set(reviews.finished_ids(self.store)).intersection(ids))
        reviews.reopen(self.store, ids, curator(by), revision)
        return Counter({"reopened": finished, "not finished": len(ids) - finished})

    def _ids(self, given: Sequence[str], corpus: str | None) -> list[str]:
        if not given:
            raise InputError("Name at least one article")
        return list(dict.fromkeys(articles.resolve(self.store, article, corpus) for article in given))


def details_of(item: Item) -> Indexed:
    return Indexed(item["major"], item["qualifiers"], item["majorQualifiers"])


def _refuse_finished(finished: set[str]) -> None:
    if finished:
        raise ConflictError(f"The record of {min(finished)} is finished; reopen it to change it")


def _edge_steps(changes: Sequence[ResolvedChange], standing: reviews.Records) -> Iterator[Step]:
    """A curator's new decision replaces their own. Of several changes by one curator to one term, the last counts."""
    last = {(change.article, change.term, (change.by or "").lower()): change for change in changes}
    pairs = [{"article": change.article, "heading": change.term, "by": change.by} for change in last.values()]
    yield step("decisions.delete_latest", rows=[pair for pair in pairs if pair["by"] is None])
    yield step("decisions.delete_own", rows=[pair for pair in pairs if pair["by"] is not None])
    new_edges: dict[str, list[dict[str, Any]]] = {}
    for change in last.values():
        if change.decision:
            properties = _edge_properties(change, standing[change.article])
            row = {"article": change.article, "heading": change.term, "properties": properties}
            new_edges.setdefault(change.decision.upper(), []).append(row)
    for label, rows in new_edges.items():
        yield decisions.create(label, rows)


def _edge_properties(change: ResolvedChange, record: ArticleRecord) -> dict[str, Any]:
    properties: dict[str, Any] = {"by": change.by, "at": datetime.now(UTC)}
    if change.decision == "rejected":
        return properties
    as_it_stands = (details_of(item) for item in record["items"] + record["base"] if item["id"] == change.term)
    details = change.details or next(as_it_stands, Indexed(False, [], []))
    return properties | {
        "major": details.major,
        "qualifiers": details.qualifiers,
        "majorQualifiers": details.major_qualifiers,
    }


def _outcome(change: ResolvedChange, record: ArticleRecord) -> Outcome:
    counting = next((one for one in record["decisions"] if one["id"] == change.term and one["counts"]), None)
    is_accepted = counting is not None and counting["decision"] == "accepted"
    return Outcome(
        id=change.article,
        heading=change.term,
        name=change.name,
        entry=notation(counting) if counting and is_accepted else change.name,
        decision=counting["decision"] if counting else None,
        by=counting["by"] if counting else None,
    )
