"""The steps of a full and of a partial build, in their order."""

import json
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

import numpy as np

from analytics.departures import Departures
from analytics.mesh.vocabulary import Vocabulary
from analytics.text import encoder
from analytics.text.mentions import pipeline
from kb.build import annotations, departures, extraction, forecast, learning, statements, terms
from kb.build.duplicates import link_duplicates
from kb.build.labels import for_learning
from kb.build.mentions import Backlog
from kb.build.related import write_related
from kb.build.state import BuildState
from kb.build.vocabulary import index_mesh
from kb.facts import articles, reviews, works
from kb.graph.store import Store, step
from kb.runtime.cache import Build, Models, Settings, discard_others, new_folder
from kb.runtime.progress import stage
from kb.runtime.workers import Workers, forget_opened, in_background
from loaders.errors import InputError

BuildKind = Literal["full", "partial", "none"]


def build(store: Store, folder: Path, workers: Workers, full: bool, **chosen_settings: Any) -> BuildKind:
    with store.writing():
        reviews.pin_decided(store)
        link_duplicates(store)
        state = BuildState(store, folder, **chosen_settings)
        full = full or state.why_full() is not None
        if not (full or state.has_changes()):
            return "none"
        _check_optional_models(state.settings)
        discard_others(folder, state.marker, Build.of(state.marker))  # what a failed build has left
        forecast.announce(store, state, full)
        if full:
            _mark_unfinished(store, state.settings)
            try:
                models = _build_all(store, folder, workers, state)
            except OverflowError as error:
                raise InputError(f"The corpus is too large for one knowledge base: {error}") from None
            store.write_rows("build.mark_built", state.unbuilt)
            _switch_to(models, store, state, newly_built=[])
            return "full"
        models = _build_changed(store, folder, workers, state)
        _switch_to(models, store, state, newly_built=state.unbuilt)
        return "partial"


def _check_optional_models(settings: Settings) -> None:
    try:
        if settings.parser:
            pipeline(settings.parser)
        if settings.encoder:
            encoder.model(settings.encoder)
    except ValueError as error:
        raise InputError(str(error)) from None


def _mark_unfinished(store: Store, settings: Settings) -> None:
    """Until the marker says otherwise, any next build starts over. Readers keep the last models meanwhile."""
    values = {"needsFull": "the last build did not finish", "settings": json.dumps(asdict(settings))}
    store.write(step("marker.set", values=values))


def _switch_to(models: Models, store: Store, state: BuildState, newly_built: list[str]) -> None:
    """End the build: one transaction names its models in the marker, and then the older ones are deleted."""
    reviews.pin_decided(store, late=True)
    store.write_rows("build.delete_phrases", store.column("build.unused_phrases"))
    models.build.finished = datetime.now(UTC).isoformat(" ", "seconds")
    models.build.decisions = state.decisions_digest
    models.build.decided = state.decided_articles
    values = {"build": models.build.as_json(), "needsFull": None, "removed": None, "amending": None}
    store.write(step("build.mark_built", rows=newly_built), step("marker.set", values=values))
    forget_opened()
    discard_others(state.folder, state.marker, models.build)


def _prepare_cache_folders(state: BuildState) -> dict[str, str]:
    """The folders for a full build's models. What stands in one that is to be filled again is deleted.

    Models that are only made again keep their folders' names, so that other machines' caches of them stay good.
    """
    folders = new_folder("mesh") | new_folder("full") | new_folder("latest")
    last = state.last_models
    if last is None or last.outdated_mesh:
        return folders
    same_facts = not state.marker.get("needsFull") and not state.changed_articles()
    only_cache_is_missing = same_facts and state.same_settings() and not last.present()
    if only_cache_is_missing:
        last.discard(["full", "latest"])
        folders = dict(last.build.folders)
    if not last.present("mesh"):
        last.discard(["mesh"])
    return folders | {"mesh": last.build.folders["mesh"]}


@contextmanager
def _meanwhile(work: Callable[[], None], abandon: Callable[[], None]) -> Iterator[Future[None]]:
    """Neo4j takes the edges of `work` while the block computes. Nothing still writes once the block is left."""
    running = in_background(work)
    try:
        yield running
    except Exception:
        abandon()
        running.exception()
        raise
    running.result()


def _build_all(store: Store, folder: Path, workers: Workers, state: BuildState) -> Models:
    ids = articles.ids_in(store)
    this_build = Build(
        folders=_prepare_cache_folders(state),
        mesh_revision=state.marker["meshRevision"],
        articles=len(ids),
        settings=asdict(state.settings),
    )
    models = Models(folder, state.marker, this_build)
    if not models.present("mesh"):
        index_mesh(store, models)
    started = time.perf_counter()
    vocabulary = models.get(Vocabulary)
    this_build.headings = vocabulary.size
    counted = works.one_of_each(store, ids)
    duplicates = set(ids).difference(counted)

    backlog = Backlog(store, models.scratch())
    with _meanwhile(backlog.write, backlog.abandon) as writing_mentions:
        found = extraction.extract(store, workers, models, ids, duplicates, backlog)
        labels = for_learning(store, found.indexing, ids, vocabulary, state.decisions, state.finished)
        learning.learn(store, workers, models, ids, found.features, labels, state.decisions)
        models.save(Departures())
        backlog.require_writer()
        corpus = statements.compute(store, workers, models, counted, found.mentioned)
        mined = terms.mine(store, models, corpus, labels[np.array([key not in duplicates for key in ids], bool)])

        def write_terms() -> None:
            writing_mentions.result()  # which makes the phrases
            terms.write(store, models, corpus, mined)

        backlog.require_writer()
        with _meanwhile(write_terms, backlog.abandon) as writing_terms:
            annotations.annotate(store, workers, models, found)
            write_related(store, workers, models, ids)
            with stage("Waiting for Neo4j to take the last edges"):
                writing_terms.result()
    this_build.seconds = round(time.perf_counter() - started)
    return models


def _build_changed(store: Store, folder: Path, workers: Workers, state: BuildState) -> Models:
    """The changed articles, with the models at hand and the decisions as they now stand."""
    last = state.last_models
    assert last is not None
    ids = state.unbuilt
    folders = last.build.folders | new_folder("latest")
    this_build = replace(last.build, folders=folders, changed=state.changed_articles())
    models = Models(folder, state.marker, this_build)

    departed = departures.since(store, last, ids)
    departures.amend_graph(store, last, departed)
    models.save(last.get(Departures).followed_by(departed))

    backlog = Backlog(store, models.scratch())
    with _meanwhile(backlog.write, backlog.abandon):
        found = extraction.extract(store, workers, models, ids, set(), backlog)
        learning.update(store, workers, models, last, departed.successors, ids, found.features, state.decisions)
        annotations.annotate(store, workers, models, found)
    write_related(store, workers, models, sorted({*ids, *departures.lacking_related(store)}))
    return models
