"""Streams of records of any kind, into the graph."""

import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from kb.facts import articles, descriptors, forecast, mesh, reviews, statements, supplements, vocabulary
from kb.facts.article_loading import ArticleLoader
from kb.graph.store import Store
from kb.runtime.progress import stage
from kb.runtime.workers import Workers, ahead
from loaders.detect import read, read_sources
from loaders.errors import InputError, MeshkbError
from loaders.records import Article, Deletion, Heading, LocalTerm, Qualifier, Record, Statement, Supplement
from loaders.unpack import files, unpack

# Records of these kinds are written as they come, so many at a time. The others wait until their file has ended well.
_BATCH_SIZE = {Article: 1_000, Deletion: 1_000, Supplement: 20_000}
_BATCH_TEXT = 8_000_000  # characters at which a batch of long records ends sooner
_TASK_BYTES = 2**22  # of small files that go to a cluster's worker together
_KINDS = (Article, Deletion, Heading, Supplement, Qualifier, LocalTerm, Statement)
_STDIN = Path("-")

Columns = Mapping[str, str] | None  # for fields of a record, the user's names for the columns that hold them


def summary(report: Counter[str]) -> str:
    return ", ".join(f"{count:,} {what}" for what, count in report.items() if count) or "nothing"


def corpus_for(path: Path) -> str:
    """A file's name without its endings."""
    if path == _STDIN:
        return "stdin"
    return re.sub(r"(?<=.)(\.[A-Za-z]\w{0,4})+$", "", path.resolve().name)


def load_paths(
    store: Store,
    paths: Sequence[Path],
    corpus: str | None,
    weight: float | None,
    workers: Workers,
    columns: Columns = None,
) -> Counter[str]:
    """Files, archives or folders, in order. Returns what was loaded."""
    for path in paths:
        if path != _STDIN and not path.exists():
            raise InputError(f"{path}: no such file or folder")
    forecast.announce(store, paths)
    tasks = (task for path in paths for task in _tasks(path))
    results = workers.map(read_task, tasks, columns) if workers.remote else None
    total: Counter[str] = Counter()
    for path in paths:
        records = _records_of_one_path(results) if results else read(path, columns=columns)
        report = load_records(store, records, corpus or corpus_for(path), weight, f"Loading {path.name}", path, total)
        if not report:
            raise InputError(f"{path}: holds no record that meshkb reads. Loaded before that: {summary(total)}")
        total += report
    return total


def load_records(
    store: Store,
    records: Iterable[Record],
    corpus: str,
    weight: float | None,
    title: str,
    path: Path | None = None,
    earlier: Counter[str] | None = None,
) -> Counter[str]:
    """The records of one path, or of a program if there is none. Returns what was loaded.

    If the input breaks off, the error says what was loaded before, `earlier` included.
    """
    reviews.pin_decided(store)  # before the load can change what a curator saw
    load = _Load(store, corpus, weight, path)
    with stage(title, "records") as progress:
        try:
            for batch in ahead(_batches_of_one_kind(records)):
                load.take(batch)
                progress.done += len(batch)
        except InputError as error:
            loaded = summary(load.report + (earlier or Counter()))
            raise InputError(f"{error}. Loaded before that: {loaded}") from None
        load.finish()
    return load.report


class _Load:
    """Hands each kind of record to the module that stores it."""

    def __init__(self, store: Store, corpus: str, weight: float | None, path: Path | None) -> None:
        self.store = store
        self.corpus = corpus
        self.weight = weight
        self.path = path
        self.file_name = "" if path is None else "stdin" if path == _STDIN else path.resolve().name
        self.report: Counter[str] = Counter()
        self._articles = ArticleLoader(store, corpus, weight, self.file_name)
        self._supplements = supplements.SupplementLoader(store, from_file=path is not None)
        self._waiting: dict[type, list[Any]] = defaultdict(list)

    def take(self, batch: list[Any]) -> None:
        kind = _kind_of(batch[0])
        if kind is Article:
            self.report += self._articles.load(batch)
        elif kind is Deletion:
            self.report += articles.delete_withdrawn(self.store, [deletion.pmid for deletion in batch])
        elif kind is Supplement:
            self.report += self._supplements.load(batch)
        else:
            self._waiting[kind] += batch

    def finish(self) -> None:
        self._articles.finish()
        self._finish_vocabulary()
        if records := self._waiting[Statement]:
            articles.open_corpus(self.store, self.corpus, self.weight)
            table = str(self.path.resolve()) if self.path and self.path != _STDIN else None
            self.report += statements.load_statements(self.store, records, self.corpus, table)

    def _finish_vocabulary(self) -> None:
        if qualifiers := self._waiting[Qualifier]:
            self.report += descriptors.load_qualifiers(self.store, qualifiers)
        if headings := self._waiting[Heading]:
            self.report += descriptors.load_headings(self.store, headings, from_file=self.path is not None)
        if concepts := self._supplements.given_ids:
            self.report += self._supplements.retire_the_others()
        if local_terms := self._waiting[LocalTerm]:
            self.report += vocabulary.load_terms(self.store, local_terms, self.file_name)
        if headings or self._supplements.met_stored_concepts:
            mesh.link_supplements(self.store)
        if headings or concepts or local_terms:
            statements.relink(self.store)
            supplements.delete_unused(self.store)


def _kind_of(record: object) -> type:
    for kind in _KINDS:
        if isinstance(record, kind):
            return kind
    raise InputError(f"Expected an Article, a Statement or another record, not {type(record).__name__}")


def _batches_of_one_kind(records: Iterable[Record]) -> Iterator[list[Any]]:
    """In order. The records before a fault still come, unless their file counts only as a whole."""
    batch: list[Any] = []
    batch_kind: type = Article
    characters = 0
    try:
        for record in records:
            kind = _kind_of(record)
            is_full = len(batch) == _BATCH_SIZE.get(kind) or characters > _BATCH_TEXT
            if batch and (is_full or kind is not batch_kind):
                yield batch
                batch = []
                characters = 0
            batch.append(record)
            batch_kind = kind
            if isinstance(record, Article):
                characters += len(record.body) + (len(record.source.text) if record.source else 0)
    except MeshkbError:
        if batch and batch_kind in _BATCH_SIZE:
            yield batch
        raise
    if batch:
        yield batch


# Reading on a cluster


class SentFile(NamedTuple):
    """Files travel as bytes, since a cluster need not see our disk."""

    name: str
    content: bytes
    in_folder: bool


class ReadTask(NamedTuple):
    files: list[SentFile]
    is_last_of_path: bool


class ReadResult(NamedTuple):
    records: list[Record]
    error: InputError | None
    is_last_of_path: bool


def _tasks(path: Path) -> Iterator[ReadTask]:
    group: list[SentFile] = []
    for file in files(path):
        if sum(len(sent.content) for sent in group) > _TASK_BYTES:
            yield ReadTask(group, is_last_of_path=False)
            group = []
        group.append(SentFile(str(file), file.read_bytes(), in_folder=file != path))
    yield ReadTask(group, is_last_of_path=True)


def read_task(task: ReadTask, columns: Columns) -> ReadResult:
    records: list[Record] = []
    try:
        for name, content, in_folder in task.files:
            records.extend(read_sources(unpack(name, io.BytesIO(content), in_folder), columns=columns))
    except InputError as error:
        return ReadResult(records, error, is_last_of_path=True)
    return ReadResult(records, None, task.is_last_of_path)


def _records_of_one_path(results: Iterator[ReadResult]) -> Iterator[Record]:
    for result in results:
        yield from result.records
        if result.error:
            raise result.error
        if result.is_last_of_path:
            return
