"""What a knowledge base holds, and whether its models are ready to use."""

from dataclasses import asdict
from pathlib import Path
from typing import Any, TypedDict, cast

from kb.build.state import BuildState, BuildStatus
from kb.graph.store import Store
from kb.runtime.cache import Build, Models


class CorpusSummary(TypedDict):
    name: str
    weight: float
    articles: int


class Counts(TypedDict):
    headings: int
    supplements: int
    retired: int
    articles: int
    unbuilt: int
    imported: int
    decisions: int
    phrases: int
    statements: int
    annotations: int
    rules: int


class Status(Counts, BuildStatus):
    corpora: list[CorpusSummary]
    settings: dict[str, Any]


def status(store: Store, folder: Path) -> Status:
    state = BuildState(store, folder)
    corpora = store.rows("articles.corpora")
    return cast(Status, {**store.counts(), "corpora": corpora, "settings": asdict(state.settings), **state.describe()})


def usable_models(store: Store, folder: Path) -> Models | None:
    """The last build's models, unless they are missing or were made before any MeSH was loaded."""
    marker = store.marker()
    last_build = Build.of(marker)
    if last_build is None:
        return None
    models = Models(folder, marker, last_build)
    models.keep_while_in_use()
    if not models.present():
        replaced_meanwhile = store.marker().get("build") != marker["build"]
        return usable_models(store, folder) if replaced_meanwhile else None
    predates_mesh = models.outdated_mesh and not last_build.headings
    return None if predates_mesh else models


def changed_since_build(store: Store) -> bool:
    return store.value("marker.changed_since_build")
