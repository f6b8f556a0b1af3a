"""The Python API: one short method for each thing that a user can do. The command line and the web are built on it."""

import copy
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Self, TextIO

import neo4j

from analytics.statements.mining import Mining
from analytics.statements.rules import Rule, statement_rules
from analytics.statements.tensor import Combine, Rate, Tensor
from analytics.text.roles import AbstractRoles
from kb.build import plan
from kb.build.annotations import ANNOTATIONS
from kb.build.pull import Trust
from kb.build.related import RELATED
from kb.errors import NotBuiltError
from kb.facts import articles, backup, decisions, loading, readiness, sources
from kb.facts.decisions import Disagreement
from kb.facts.records import ArticleRecord
from kb.facts.sources import ListedSource, Parted
from kb.facts.terms import Choice, names_of, near_misses
from kb.facts.verdicts import Judgement, Verdict
from kb.facts.vocabulary import OwnTerm, own_terms
from kb.graph.connection import Connection
from kb.graph.store import Store
from kb.runtime.progress import log
from kb.runtime.workers import Workers
from kb.services import (
    complete,
    concepts,
    demo,
    discover,
    duplicates,
    evaluate,
    evidence,
    export,
    fetch,
    heading_grid,
    judging,
    learn,
    library,
    queue,
    refit,
    refit_record,
    refit_statements,
    related,
    sheets,
    statements,
    status,
    strategy,
    suggest,
    tensors,
    terms,
    train,
    vocabulary,
)
from kb.services import heading as heading_pages
from kb.services.annotate import METHODS, Annotator, Answer
from kb.services.complete import Completion, QualifierDetails
from kb.services.concepts import AdoptedHeading, Concept
from kb.services.discover import Discovery
from kb.services.duplicates import DuplicateGroup, FileDuplicates, PrismaCounts
from kb.services.evaluate import SAMPLE
from kb.services.heading_grid import Grid
from kb.services.learn import IndexedText
from kb.services.library import ListedQuery
from kb.services.query import SECONDS
from kb.services.query import run as run_query
from kb.services.queue import ListedArticle, Queue, QueuedArticle, ReviewProgress
from kb.services.related import RelatedArticle
from kb.services.review import Change, Outcome, Reviewer
from kb.services.search import Search, Searcher
from kb.services.statements import ArticleStatements, Given
from kb.services.status import Status
from kb.services.strategy import GivenGroup, Strategy
from kb.services.suggest import ReviewPage, SuggestionPage
from kb.settings import Login, default_folder, demo_folder
from loaders.errors import InputError
from loaders.formats.lists import read_lists
from loaders.records import Article, Record

if TYPE_CHECKING:
    import networkx

PathLike = str | os.PathLike[str]


class KnowledgeBase:
    """A knowledge base: a folder, with a Neo4j that is started when it is first needed.

    `MESHKB_URI`, or a `driver` of your own, puts the graph in another Neo4j; `managed` ignores that variable.
    `scheduler` is the address of a Dask cluster.
    """

    def __init__(
        self,
        folder: PathLike | None = None,
        *,
        driver: neo4j.Driver | None = None,
        database: str | None = None,
        scheduler: str | None = None,
        managed: bool = False,
    ) -> None:
        self.folder = Path(folder or default_folder()).expanduser().resolve()
        self.workers = Workers(scheduler)
        self._connection = Connection(self.folder, driver, database, managed)
        self._warned_of_changes = False
        self._builds_when_needed = True

    @classmethod
    def for_demo(cls, folder: PathLike | None = None) -> Self:
        """A knowledge base with a managed server, by default in a folder that is the demo's alone."""
        return cls(folder or demo_folder(), managed=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # The server

    @property
    def store(self) -> Store:
        """The graph, which is migrated first if it is old, and refused while a restore is unfinished."""
        return readiness.ready(self._connection.store)

    @property
    def external(self) -> Login | None:
        """The login of the Neo4j that MESHKB_URI names, if the graph is there."""
        return self._connection.external

    def start(self) -> None:
        """Connect now, and make an empty knowledge base if the folder holds none.

        The methods that bring facts in do so themselves. The others connect too, but refuse a folder without one.
        """
        self._connection.create()

    def require_java(self) -> None:
        """Raise NoJavaError if the managed server is not running and cannot be started."""
        self._connection.require_java()

    def login(self) -> Login:
        """How any other client reaches the graph."""
        return self._connection.login()

    def close(self) -> None:
        """End the connection. A managed server keeps running, until `stop`."""
        self._connection.close()
        self.workers.close()

    def stop(self) -> bool:
        """Stop the managed server, and say whether it was running."""
        self.close()
        return self._connection.stop_server()

    def write_browser_files(self) -> list[Path]:
        """Write a style and favourites for the Browser of another Neo4j into the folder."""
        return library.write_browser_files(self.folder)

    # Facts

    def load(
        self,
        *paths: PathLike,
        corpus: str | None = None,
        weight: float | None = None,
        columns: Mapping[str, str] | None = None,
        by: str | None = None,
    ) -> Counter[str]:
        """Files, archives or folders of terms, articles or statements. A corpus is named for its file by default.

        `columns` names the columns of a table that are not recognised, as in {"title": "Titel"}.
        A table that this knowledge base exported is read for its edits, as by `decide_from`, and `by` made them.
        """
        articles.check_corpus(corpus, weight)
        self.start()
        own_exports = [path for path in map(Path, paths) if sheets.is_own_export(self.store, path)]
        others = [path for path in map(Path, paths) if path not in own_exports]
        with self.store.writing():
            loaded = loading.load_paths(self.store, others, corpus, weight, self.workers, columns)
        return sum((self.decide_from(path, by) for path in own_exports), loaded)

    def add(self, records: Iterable[Record], corpus: str = "default", weight: float | None = None) -> Counter[str]:
        """Records from a loader of your own."""
        articles.check_corpus(corpus, weight)
        self.start()
        with self.store.writing():
            return loading.load_records(self.store, records, corpus, weight, f"Loading {corpus}")

    def load_example(self) -> Counter[str]:
        """An excerpt of MeSH, and invented abstracts as the corpus "demo"."""
        self.start()
        demo.require_no_other_data(self.store)
        return self.load(*demo.FILES, corpus=demo.CORPUS)

    def remove(self, *ids: str, corpus: str | None = None, force: bool = False) -> int:
        """Articles, or without any a whole corpus. Without `force`, refuses to take decisions along."""
        if not (ids or corpus):
            raise InputError("Name the articles or the corpus to remove")
        with self.store.writing():
            return articles.remove(self.store, ids, corpus, force)

    def backup(self, file: PathLike, force: bool = False) -> Counter[str]:
        with self.store.writing():
            return backup.backup(self.store, Path(file), force, self.folder)

    def restore(self, file: PathLike, force: bool = False) -> Counter[str]:
        self.start()
        store = self._connection.store  # not `self.store`: this is how an unfinished restore is finished
        with store.writing():
            return backup.restore(store, Path(file), force, self.folder)

    def sources(self, article: str | None = None, corpus: str | None = None) -> list[ListedSource]:
        """The source records of an article or, without any, of all articles that have several."""
        return sources.listed(self.store, article, corpus)

    def part(self, article: str, numbers: Sequence[int] = (), corpus: str | None = None) -> Parted:
        """Part the source records with these numbers from the article's others, for good."""
        with self.store.writing():
            return sources.part(self.store, article, numbers, corpus)

    # Duplicates

    def duplicates(self, corpus: str | None = None) -> list[DuplicateGroup]:
        """The groups of stored articles that are one work, each with its primary record first."""
        return duplicates.stored_groups(self.store, corpus)

    @staticmethod
    def duplicates_in(*paths: PathLike, columns: Mapping[str, str] | None = None) -> FileDuplicates:
        """The groups and the PRISMA counts of the records in files. Nothing is stored."""
        return duplicates.in_files(list(map(Path, paths)), columns)

    def prisma_counts(self, corpus: str | None = None) -> PrismaCounts:
        return duplicates.stored_counts(self.store, corpus)

    def confirm_duplicates(self, *ids: str, by: str | None = None, corpus: str | None = None) -> list[DuplicateGroup]:
        """These articles and their groups are one work."""
        return duplicates.confirm(self.store, ids, by, corpus)

    def split_duplicates(self, *ids: str, by: str | None = None, corpus: str | None = None) -> list[DuplicateGroup]:
        """These articles do not belong to their groups."""
        return duplicates.split(self.store, ids, by, corpus)

    def undo_duplicates(self, *ids: str, corpus: str | None = None) -> list[DuplicateGroup]:
        """Take back the verdicts on these articles."""
        return duplicates.undo(self.store, ids, corpus)

    # The user's own terms

    def add_heading(
        self, name: str, under: Sequence[str] = (), synonyms: Sequence[str] = (), scope_note: str = ""
    ) -> OwnTerm:
        self.start()
        with self.store.writing():
            return vocabulary.add_heading(self.store, name, under, synonyms, scope_note)

    def add_synonym(self, heading: str, synonym: str) -> OwnTerm:
        with self.store.writing():
            return vocabulary.add_synonym(self.store, heading, synonym)

    def own_terms(self) -> list[OwnTerm]:
        return own_terms(self.store)

    def retire_heading(self, heading: str) -> str:
        """One of the user's own. Decisions on it are kept."""
        with self.store.writing():
            return vocabulary.remove(self.store, heading, None)

    def remove_synonym(self, heading: str, synonym: str) -> str:
        with self.store.writing():
            return vocabulary.remove(self.store, heading, synonym)

    # Fetching from NLM

    def _fetch_destination(self) -> fetch.Destination:
        self.start()
        return fetch.Destination(self.store, self.folder, self.workers)

    def fetch_mesh(self, year: int | None = None, supplements: bool = True) -> Counter[str]:
        return fetch.mesh(self._fetch_destination(), year, supplements)

    def fetch_pubmed(self, what: Sequence[str], corpus: str = "pubmed") -> Counter[str]:
        """By a query, or by PMIDs and files of them."""
        return fetch.pubmed(self._fetch_destination(), what, corpus)

    def fetch_pmc(self, pmcids: Sequence[str], corpus: str = "pmc") -> Counter[str]:
        return fetch.pmc(self._fetch_destination(), pmcids, corpus)

    def fetch_baseline(
        self, updates: bool = False, first: int = 1, last: int | None = None, corpus: str = "pubmed"
    ) -> Counter[str]:
        return fetch.baseline(self._fetch_destination(), updates, first, last, corpus)

    @staticmethod
    def download_baseline(
        folder: PathLike, updates: bool = False, first: int = 1, last: int | None = None
    ) -> Counter[str]:
        """Save PubMed's files in a folder, as for `train`, without loading them. Needs no database."""
        return fetch.download_baseline(Path(folder), updates, first, last)

    def fetch_related(self, file: PathLike, corpus: str | None = None) -> Counter[str]:
        """Write PubMed's similar articles for the stored ones to a file."""
        destination = fetch.Destination(self.store, self.folder, self.workers)
        return fetch.related(destination, Path(file), corpus)

    # Reviewing

    def _reviewer(self) -> Reviewer:
        is_built = status.usable_models(self.store, self.folder) is not None
        return Reviewer(self.store, self.annotator() if is_built else None)

    def record(self, article: str, corpus: str | None = None) -> ArticleRecord:
        """An article's record: its items with their origins, every curator's decisions, and whether it is finished."""
        return Reviewer(self.store, self.annotator()).record(article, corpus)

    def accept(self, article: str, heading: str, by: str | None = None, corpus: str | None = None) -> Outcome:
        """`heading` may be in MEDLINE's notation: "*Asthma/drug therapy"."""
        return self.decide([Change(article, heading, "accepted")], by, corpus)[0]

    def reject(self, article: str, heading: str, by: str | None = None, corpus: str | None = None) -> Outcome:
        return self.decide([Change(article, heading, "rejected")], by, corpus)[0]

    def undo(self, article: str, heading: str, corpus: str | None = None, by: str | None = None) -> Outcome:
        """Take back one curator's decision on a pair, or without `by` the latest."""
        return self.decide([Change(article, heading, None)], by, corpus)[0]

    def decide(
        self, changes: Iterable[Change], by: str | None = None, corpus: str | None = None, revision: str | None = None
    ) -> list[Outcome]:
        """Many decisions at once. With the `revision` of one article's record, refuses if that has changed since."""
        return self._reviewer().decide(changes, by, corpus, revision)

    def decide_from(self, file: PathLike, by: str | None = None, corpus: str | None = None) -> Counter[str]:
        """The decisions in an edited export of records, or in a table of id, heading and decision."""
        return sheets.decide_from(self._reviewer(), Path(file), by, corpus)

    def accept_recommended(self, article: str, by: str | None = None, corpus: str | None = None) -> list[Outcome]:
        return Reviewer(self.store, self.annotator()).accept_recommended(article, by, corpus)

    def take_differences(
        self, article: str, headings: Sequence[str] = (), by: str | None = None, corpus: str | None = None
    ) -> list[Outcome]:
        """Make decisions of the `differences` that a record offers: those on these headings, or all."""
        return self._reviewer().take_differences(article, headings, by, corpus)

    def finish(
        self, *articles: str, by: str | None = None, corpus: str | None = None, revision: str | None = None
    ) -> Counter[str]:
        """Sign records off as they stand."""
        return Reviewer(self.store, self.annotator()).finish(articles, by, corpus, revision)

    def reopen(
        self, *articles: str, by: str | None = None, corpus: str | None = None, revision: str | None = None
    ) -> Counter[str]:
        return self._reviewer().reopen(articles, by, corpus, revision)

    def learn(self, texts: Sequence[IndexedText]) -> Counter[str]:
        """Store texts with their right subjects as finished records, from which the next build learns."""
        return learn.learn(Reviewer(self.store, self.annotator()), texts)

    def subject_uris(self) -> Callable[[str], str]:
        """A function from a term's id to the URI that `learn` knows it by."""
        return learn.subject_uris(self.store)

    def disagreements(self, corpus: str | None = None) -> list[Disagreement]:
        """The terms on which curators decided differently."""
        articles.require_corpus(self.store, corpus)
        return decisions.disagreements(self.store, corpus)

    def as_stored(self, stored_id: str) -> str:
        """An id that came from the graph, written so that no file's own id can be taken for it."""
        return articles.as_stored(self.store, stored_id)

    # The page

    def queue(
        self, which: Queue, after: str | None = None, limit: int = 50, backwards: bool = False
    ) -> list[QueuedArticle]:
        """A page of a review queue: the articles beyond the one whose id is `after`."""
        return queue.listed(self.store, which, after, limit, backwards)

    def review_progress(self, corpus: str | None = None) -> ReviewProgress:
        """How many articles are to do, in progress and finished. A group of duplicates counts once."""
        return queue.progress(self.store, corpus)

    def articles(self, corpus: str | None = None, after: str = "", limit: int = 100) -> list[ListedArticle]:
        """Stored articles in the order of their ids."""
        return queue.page(self.store, corpus, after, limit)

    def review_page(self, stored_id: str) -> ReviewPage:
        """What `show` gives, with the record, scope notes and related articles."""
        return suggest.review_page(self.annotator(), stored_id)

    def suggest(self, given: Sequence[Article], method: str = "best", limit: int = ANNOTATIONS) -> list[SuggestionPage]:
        """What `annotate` gives, with sentences, scope notes and related articles."""
        return suggest.suggest(self.annotator(), given, method, limit)

    def complete(self, text: str, limit: int = 10, supplements: bool = False) -> list[Completion]:
        """Terms with a name or an entry term whose words start with these."""
        return complete.completions(self.store, self.folder, text, limit, supplements)

    def qualifiers(self) -> list[QualifierDetails]:
        return complete.qualifiers(self.store)

    def warm_up(self) -> None:
        """Index the names and open the models, if there are any, so that the first request need not wait."""
        complete.warm_up(self.store, self.folder)
        if status.usable_models(self.store, self.folder):
            suggest.warm_up(self.annotator())

    # Building

    def build(self, full: bool = False, **settings: Any) -> plan.BuildKind:
        """Bring derived data up to date, and say how: "full", "partial" or "none".

        The settings `min_support`, `parser`, `encoder`, `text_weighting` and `imported_weighting` are kept.
        """
        return plan.build(self.store, self.folder, self.workers, full, **settings)

    def status(self) -> Status:
        """Counts, and what the next builds would do."""
        return status.status(self.store, self.folder)

    def counts(self) -> dict[str, int]:
        """Those of `status` alone, which take no time in a large graph either."""
        return self.store.counts()

    def built_at(self) -> str | None:
        """When the last build finished, if its models can be used."""
        models = status.usable_models(self.store, self.folder)
        return models.build.finished if models else None

    def without_building(self) -> Self:
        """The same knowledge base, for a server: where the models are missing, it raises NotBuiltError."""
        other = copy.copy(self)
        other._builds_when_needed = False
        return other

    def annotator(self) -> Annotator:
        """With the models of the last build, which is made first if there is none."""
        store = self.store
        while (models := status.usable_models(store, self.folder)) is None:
            if not self._builds_when_needed:
                raise NotBuiltError("The knowledge base has not been built; run `meshkb build`")
            log.info("Building first, since the models are not there")
            self.build()
        if not self._warned_of_changes and status.changed_since_build(store):
            self._warned_of_changes = True
            log.warning("The knowledge base has changed since its last build; `meshkb build` takes that in")
        return Annotator(store, self.workers, models)

    # Suggesting

    def annotate(
        self,
        given: str | Article | Iterable[Article],
        method: str = "best",
        limit: int = ANNOTATIONS,
        within: Sequence[str] = (),
        without: Sequence[str] = (),
        headings_only: bool = False,
    ) -> Iterator[Answer]:
        """An answer for a text or for each article, in order; nothing is stored.

        `within` and `without` are headings or tree numbers, and each stands for all that lies below it too.
        `headings_only` saves the time that the reasons and the rest of the record take.
        """
        return suggest.annotate(self.annotator(), given, method, limit, within, without, headings_only)

    @staticmethod
    def roles(given: Iterable[Article], classifier: str = "sequence") -> Iterator[AbstractRoles]:
        """The role of each sentence of each abstract. Needs no database."""
        return suggest.sentence_roles(given, classifier)

    def show(self, article: str, corpus: str | None = None) -> dict[str, Any]:
        """A stored article: its sentences, its indexing, and its suggestions with their reasons."""
        return suggest.show(self.annotator(), article, corpus)

    def related(
        self, article: str, method: str = "best", limit: int = RELATED, corpus: str | None = None
    ) -> list[RelatedArticle]:
        return related.of_stored(self.annotator(), article, method, limit, corpus)

    # Evaluating and fitting

    def train(self, *paths: PathLike) -> Counter[str]:
        """Learn from files of indexed articles without storing them. This adds to what was learned before."""
        return train.train(self.store, self.folder, self.workers, self.annotator().models, list(map(Path, paths)))

    def export_trained_model(self, file: PathLike, force: bool = False) -> None:
        train.export_model(self.folder, Path(file), force)

    def import_trained_model(self, file: PathLike, force: bool = False) -> int:
        """Use a colleague's model in place of this knowledge base's own. Returns the articles it learned from."""
        return train.import_model(self.store, self.folder, Path(file), force)

    def delete_trained_model(self, force: bool = False) -> None:
        train.delete_model(self.store, self.folder, force)

    def evaluate(self, methods: Sequence[str] = METHODS, corpus: str | None = None, sample: int = SAMPLE) -> list[Any]:
        """Each method against the indexing of a `sample` of the stored articles (0 for all)."""
        return evaluate.annotations(self.annotator(), methods, corpus, sample)

    def evaluate_boosting(self, corpus: str | None = None, sample: int = 1_500) -> list[Any]:
        return evaluate.boosting(self.annotator(), corpus, sample)

    def evaluate_related(self, lists: Mapping[str, Sequence[str]] | Path, corpus: str | None = None) -> list[Any]:
        """Against each article's list of related ones, or a file of such lists."""
        return evaluate.related(self.annotator(), read_lists(lists) if isinstance(lists, Path) else lists, corpus)

    @staticmethod
    def plot(evaluation: Sequence[Any], file: PathLike) -> None:
        """Draw precision against recall."""
        evaluate.plot(evaluation, Path(file))

    @staticmethod
    def refit_ranker(paths: Sequence[Path], output: Path | None, topics: Path | None = None) -> Path:
        return refit.ranker(paths, output, topics)

    @staticmethod
    def refit_record(paths: Sequence[Path], output: Path, topics: Path | None = None) -> Path:
        return refit_record.refit(paths, output, topics)

    @staticmethod
    def refit_statements(annotated: Sequence[Path], paths: Sequence[Path], output: Path | None) -> Path:
        return refit_statements.refit(annotated, paths, output)

    @staticmethod
    def refit_roles(file: Path, output: Path | None) -> Path:
        return refit.roles(file, output)

    # Querying the graph

    @staticmethod
    def queries() -> list[ListedQuery]:
        """The curators' queries, with their parameters."""
        return library.queries()

    def query(
        self, query: str, parameters: Mapping[str, Any] | None = None, seconds: float = SECONDS
    ) -> list[dict[str, Any]]:
        """A curators' query by name, or Cypher that only reads."""
        return list(run_query(self.store, query, parameters or {}, seconds))

    # Searching

    def search(self, query: str, corpus: str | None = None, nlm_only: bool = False) -> Search:
        """A query in PubMed's syntax. Iterate for its hits; it can also count its blocks, explain and translate.

        It searches articles' records. With `nlm_only`, suggestions and decisions do not count.
        """
        return Search(Searcher(self.store, corpus, nlm_only), query)

    def strategy(
        self,
        seeds: Sequence[str],
        groups: Sequence[GivenGroup] | None = None,
        corpus: str | None = None,
        nlm_only: bool = False,
    ) -> Strategy:
        """A query that is drafted from seed articles, or made of your `groups`, with what it finds and misses."""
        return strategy.strategy(Searcher(self.store, corpus, nlm_only), seeds, groups)

    def grid(self, articles: Sequence[str] = (), corpus: str | None = None, headings: Sequence[str] = ()) -> Grid:
        """These articles, or the first of a corpus, against their headings, and a PubMed search for `headings`."""
        return heading_grid.grid(self.store, articles, corpus, headings, self._reviewer().suggester)

    def grid_rows(self, articles: Sequence[str] = (), corpus: str | None = None) -> Iterator[dict[str, str | int]]:
        return heading_grid.table(self.grid(articles, corpus))

    # Exporting

    def export(
        self,
        kind: str,
        corpus: str | None = None,
        method: str = "best",
        limit: int | None = None,
        terms: Sequence[str] = (),
        subtree: str | None = None,
        hops: int = 1,
        finished_only: bool = False,
        with_duplicates: bool = True,
    ) -> Iterator[Any]:
        """The rows of `meshkb export`. `terms`, `subtree` and `hops` choose statements, as for `tensor`."""
        options = export.Options(corpus, method, limit, terms, subtree, hops, finished_only, with_duplicates)
        return export.export(self.store, self.annotator, kind, options)

    def export_indexing(
        self,
        file: PathLike | IO[bytes],
        format: str,
        corpus: str | None = None,
        method: str = "best",
        finished_only: bool = False,
        with_duplicates: bool = True,
    ) -> None:
        """Write the articles with their records as ris, nbib, xml (PubMed's), marcxml, csv or xlsx."""
        options = export.Options(corpus, method, finished_only=finished_only, with_duplicates=with_duplicates)
        destination = Path(file) if isinstance(file, str | os.PathLike) else file
        export.write_indexing(self.annotator(), destination, format, options)

    def export_graphml(
        self,
        file: PathLike,
        terms: Sequence[str] = (),
        hops: int = 1,
        subtree: str | None = None,
        corpus: str | None = None,
    ) -> None:
        export.write_graphml(self.network(terms, hops, subtree, corpus), Path(file))

    # Terms, statements and rules

    def statements(self, given: Given) -> Iterator[ArticleStatements]:
        """What a text or each article states, in order; nothing is stored."""
        return statements.of_texts(self.annotator(), given)

    def write_pubtator(self, stream: TextIO, given: Given | None = None, corpus: str | None = None) -> None:
        """The terms and statements of the given articles, or else of the stored ones."""
        statements.write_pubtator(self.annotator(), stream, given, corpus)

    def statements_about(
        self, term: str, other: str | None = None, predicate: str | None = None, limit: int = 25, passages: int = 3
    ) -> list[evidence.StoredStatement]:
        """The stored typed statements that name a term, or two, each with the sentences of its first sources."""
        self.annotator()
        return evidence.about(self.store, term, other, predicate, limit, passages)

    def link(self, term: str, other: str, limit: int = 20) -> evidence.Link:
        """The statements between two terms, and the sentences that name both."""
        return evidence.link(self.store, term, other, limit)

    def judge(self, *what: str, verdict: Judgement, by: str | None = None) -> Verdict:
        """Confirm or reject a statement (its subject, predicate and object) or a rule (its id), for good."""
        return judging.judge(self.store, what, verdict, by)

    def undo_verdict(self, *what: str) -> Verdict:
        return judging.take_back(self.store, what)

    def verdicts(self) -> list[Verdict]:
        """On statements and rules."""
        return judging.listed(self.store)

    def discover(
        self,
        term: str,
        types: Sequence[str] = (),
        within: Sequence[str] = (),
        before: int | None = None,
        limit: int = 10,
    ) -> list[Discovery]:
        """Terms that no article links to this one but many intermediates do; `before` a year, to look back."""
        return discover.discover(self.store, self.annotator().models, term, types, within, before, limit)

    def concepts(self, under: str | None = None, limit: int = 50) -> list[Concept]:
        """Concepts that the articles name and MeSH lacks."""
        self.annotator()
        return concepts.listed(self.store, under, limit)

    def adopt(self, concept: str, under: str | None = None) -> AdoptedHeading:
        """Make a candidate concept a local heading, under its proposed parent or another."""
        return concepts.adopt(self.store, concept, under)

    def heading(self, heading: str) -> heading_pages.HeadingPage:
        """A term's place in the tree, its statements, similar terms, rules and first articles."""
        return heading_pages.page(self.store, self.annotator().models, heading, self.login().browser)

    def articles_with(self, term: str, start: int = 0, limit: int = 15) -> heading_pages.ArticlePage:
        """A page of the articles whose record has a term."""
        return heading_pages.articles_with(self.store, term, start, limit)

    def near_misses(self, name: str) -> list[Choice]:
        """The terms that a misspelt name may mean."""
        return near_misses(self.store, name)

    def similar(self, term: str, limit: int = 10, phrases: bool = False) -> list[terms.SimilarTerm]:
        """MeSH terms of the same kind that are used as this one is; with `phrases`, also phrases outside MeSH."""
        return terms.similar(self.store, self.annotator().models, term, limit, phrases)

    def rules(self, term: str | None = None, basis: str | None = None, limit: int = 25) -> list[terms.StoredRule]:
        """Stored rules, of the basis "mesh", "indexing" or "statements", or of all."""
        self.annotator()
        return terms.rules(self.store, term, basis, limit)

    def tensor(
        self,
        terms: Sequence[str] = (),
        hops: int = 1,
        subtree: str | None = None,
        corpus: str | None = None,
        w: Trust | None = None,
        f: str | Rate | None = None,
        a: Combine | None = None,
    ) -> Tensor:
        """The corpus tensor, of everything or of one corpus; whole, or around terms or a MeSH subtree."""
        self.annotator()
        return tensors.Selection(terms, hops, subtree, corpus, w, f, a).tensor(self.store)

    def network(
        self, terms: Sequence[str] = (), hops: int = 1, subtree: str | None = None, corpus: str | None = None
    ) -> "networkx.MultiDiGraph[Any]":
        """A neighbourhood as a NetworkX graph, in which a symmetric statement is an edge in each direction."""
        self.annotator()
        return tensors.network(self.store, tensors.Selection(terms, hops, subtree, corpus).edges(self.store))

    def mine(self, tensor: Tensor, variable: str = "subject", options: Mining | None = None) -> list[Rule]:
        """All rules that clustering finds in a tensor. Nothing is stored."""
        names = self.names(tensor.terms)
        return statement_rules(tensor, lambda key: names.get(key, key), variable, options or Mining())

    def names(self, ids: Iterable[str]) -> dict[str, str]:
        return names_of(self.store, ids)
