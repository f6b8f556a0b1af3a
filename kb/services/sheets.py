"""Decisions from a table: an export of records that was edited in a spreadsheet, or a list of decisions."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal, NamedTuple

from kb.errors import ConflictError
from kb.facts import articles
from kb.facts.curators import curator
from kb.facts.items import Item, Kind, notation
from kb.facts.records import ArticleRecord, of_kind
from kb.graph.store import Store
from kb.services import indexing
from kb.services.review import Change, ResolvedChange, Reviewer
from loaders.errors import InputError, MeshkbError
from loaders.formats import tables
from loaders.unpack import sources

_DECISIONS: dict[str, Literal["accepted", "rejected"]] = {
    **dict.fromkeys(("accepted", "accept", "yes", "y", "true", "1"), "accepted"),
    **dict.fromkeys(("rejected", "reject", "no", "n", "false", "0"), "rejected"),
}
# The words for true and false include those that spreadsheets write in other languages.
_TRUE = {"true", "yes", "y", "x", "1", "finished", "done", "wahr", "vrai", "verdadero", "vero", "waar"}
_FALSE = {"false", "no", "n", "0", "", "falsch", "faux", "falso", "onwaar"}
_KINDS: tuple[Kind, ...] = ("heading", "supplement", "type")  # of indexing.EDITABLE_COLUMNS


class _Row(NamedTuple):
    place: str
    cells: Mapping[str, str]

    def __call__(self, column: str) -> str:
        return self.cells.get(_column_key(column), "").strip()

    def has(self, *columns: str) -> bool:
        return all(_column_key(column) in self.cells for column in columns)

    def entries(self, column: str) -> list[str]:
        return [entry.strip() for entry in re.split(r"[;\n]", self(column)) if entry.strip()]


def _column_key(name: str) -> str:
    return re.sub(r"[\s_-]", "", name).lower()


def _rows(file: Path) -> Iterator[_Row]:
    for source in sources(file):
        for place, cells in tables.read_rows(source, required="id"):
            yield _Row(f"{source.name}, {place}", {_column_key(name): text for name, text in cells.items()})


@contextmanager
def _at(row: _Row) -> Iterator[None]:
    try:
        yield
    except MeshkbError as error:
        raise InputError(f"{row.place}: {error}. Nothing was changed") from None


def is_own_export(store: Store, file: Path) -> bool:
    """Whether a file is a table from `export indexing`, of articles that this knowledge base holds."""
    if not (file.is_file() and file.suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx")):
        return False
    try:
        is_export = any(tables.has_column(source, "revision") for source in sources(file))
        first = next(_rows(file), None) if is_export else None
    except InputError:  # loading it will say what is wrong
        return False
    if first is None or not first.has("indexing", "revision"):
        return False
    return bool(store.column("articles.resolve", keys=[first("id")]))


def decide_from(reviewer: Reviewer, file: Path, by: str | None, corpus: str | None) -> Counter[str]:
    """The whole file is checked before anything is changed."""
    rows = list(_rows(file))
    if rows and rows[0].has("indexing", "revision"):
        return _EditedExport(reviewer, curator(by)).apply(rows)
    if rows and rows[0].has("heading", "decision"):
        return _apply_list(reviewer, rows, by, corpus)
    raise InputError(f"{file}: neither a table from `export indexing`, nor one with id, heading and decision")


def _apply_list(reviewer: Reviewer, rows: list[_Row], by: str | None, corpus: str | None) -> Counter[str]:
    changes: list[ResolvedChange] = []
    for row in rows:
        if not row("decision"):
            continue
        with _at(row):
            if (decision := _DECISIONS.get(row("decision").lower())) is None:
                raise InputError(f"the decision is accepted or rejected, not {row('decision')!r}")
            entry = row("heading")
            if decision == "accepted" and row.has("major", "qualifiers"):  # as `export decisions` writes them
                entry = _entry_with_details(row)
            article = row("id") if corpus else articles.as_stored(reviewer.store, row("id"))
            change = Change(article, entry, decision, exact=bool(row("major")), by=row("by"))
            changes += reviewer.resolve([change], by, corpus)
    reviewer.apply(changes)
    return Counter({"decisions": len(changes)})


def _entry_with_details(row: _Row) -> str:
    details = {
        "name": row("heading"),
        "major": _is_true(row, "major"),
        "qualifiers": row.entries("qualifiers"),
        "majorQualifiers": row.entries("majorQualifiers"),
    }
    return notation(details)


def _is_true(row: _Row, column: str) -> bool:
    word = row(column).lower()
    if word not in _TRUE | _FALSE:
        raise InputError(f"{column} is true or false, not {row(column)!r}")
    return word in _TRUE


class _EditedExport:
    """Only the rows that were edited count, so a file that is merely out of date undoes nobody's work."""

    def __init__(self, reviewer: Reviewer, by: str) -> None:
        self.reviewer = reviewer
        self.by = by

    def apply(self, rows: list[_Row]) -> Counter[str]:
        store = self.reviewer.store
        ids = []
        for row in rows:
            with _at(row):
                ids.append(articles.resolve(store, articles.as_stored(store, row("id"))))
        holders = indexing.record_holders(store, ids)
        standing = self.reviewer.records(set(holders.values()))
        changes: list[ResolvedChange] = []
        to_finish = []
        for row, article_id in zip(rows, ids):
            record = standing[holders[article_id]]
            with _at(row):
                changes += self._changes(row, record)
                if self._is_signed(row, record):
                    to_finish.append(articles.as_stored(store, record["id"]))
        self.reviewer.apply(changes)
        report = Counter({"rows of an export": len(rows), "decisions": len(changes)})
        if to_finish:
            report["finished records"] = self.reviewer.finish(to_finish, self.by, None, None)["finished"]
        return report

    @staticmethod
    def _row_digest(row: _Row) -> str:
        if missing := [column for column in indexing.EDITABLE_COLUMNS if not row.has(column)]:
            raise InputError(f"the column {missing[0]} is missing, so edits cannot be told from the export")
        return indexing.cells_digest([row(column) for column in indexing.EDITABLE_COLUMNS])

    def _is_signed(self, row: _Row, record: ArticleRecord) -> bool:
        """Whether `finished` was set in the spreadsheet. A row that was exported as finished has `finishedAt`."""
        if record["finished"] or row("finishedAt") or not _is_true(row, "finished"):
            return False
        if indexing.exported_digest(record) not in (row("revision"), self._row_digest(row)):
            raise ConflictError("the record has changed since this file was exported; export it again")
        return True

    def _changes(self, row: _Row, record: ArticleRecord) -> list[ResolvedChange]:
        exported = row("revision")
        current = indexing.exported_digest(record)
        if self._row_digest(row) == exported:
            changes = self._changes_of_plain_columns(row, record) if current == exported else []
        else:
            changes = []
            for column, kind in zip(indexing.EDITABLE_COLUMNS, _KINDS):
                items = {notation(item): item for item in of_kind(record, kind)}
                changes += self._changes_of_cell(row, column, items, record, exact=True)
        if changes and current != exported:
            raise ConflictError("the record has changed since this file was exported; export it again")
        if changes and record["finished"]:
            raise ConflictError(f"the record of {record['id']} is finished; reopen it to change it")
        return changes

    def _changes_of_plain_columns(self, row: _Row, record: ArticleRecord) -> list[ResolvedChange]:
        """A user may have edited the names or the ids instead of `indexing`."""
        headings = of_kind(record, "heading")
        by_name = {item["name"]: item for item in headings}
        by_id = {item["id"]: item for item in headings if item["id"]}
        changes = self._changes_of_cell(row, "headingNames", by_name, record, exact=False)
        return changes + self._changes_of_cell(row, "headingIds", by_id, record, exact=False)

    def _changes_of_cell(
        self, row: _Row, column: str, items: Mapping[str, Item], record: ArticleRecord, exact: bool
    ) -> list[ResolvedChange]:
        """`items` are the record's, by the text that the export wrote for each."""
        if not row.has(column):
            return []
        in_record = {item["id"]: item for item in record["items"]}
        entries = row.entries(column)
        # A name may hold a semicolon itself, and then stands as several entries.
        untouched = {text for text in items if set(map(str.strip, text.split(";"))) <= set(entries)}
        known_entries = {part.strip() for text in untouched for part in text.split(";")}
        kept = {items[text]["id"] for text in untouched}
        changes = []
        for entry in entries:
            if entry not in known_entries:
                change = self.reviewer.resolve_term(record["id"], Change(record["id"], entry, exact=exact), self.by)
                kept.add(change.term)
                if not _says_the_same(change, in_record.get(change.term)):
                    changes.append(change)
        for item in items.values():
            if item["id"] in kept and item["id"]:
                continue
            if item["inMesh"]:
                changes.append(ResolvedChange(record["id"], item["id"], item["name"], "rejected", None, self.by))
            elif not any(items[text] is item for text in untouched):
                raise InputError(f"{item['name']} is not in the loaded MeSH, so it cannot be decided on")
        return changes


def _says_the_same(change: ResolvedChange, item: Item | None) -> bool:
    if item is None:
        return False
    if change.details is None:
        return True
    same_qualifiers = set(change.details.qualifiers) == set(item["qualifiers"])
    same_stars = set(change.details.major_qualifiers) == set(item["majorQualifiers"])
    return same_qualifiers and same_stars and change.details.major == item["major"]
