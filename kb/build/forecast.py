"""What time and disk a long build will need. It is refused if the disk is too small."""

from kb.build.state import BuildState
from kb.graph.store import Store
from kb.runtime import disk
from kb.runtime.progress import log, time_in_words

# For an abstract, as measured on two cores. docs/sizing.md has the method.
_SECONDS = 0.011
_GRAPH_BYTES = 45_000  # that its first build adds to the graph
_CACHE_BYTES = 25_000  # a full build makes the cache anew, beside the old one
_TEMPORARY_BYTES = 12_000
_MATCHED_BYTES = 45_000  # temporary too, but only for the first so many articles
_MATCHED_ARTICLES = 45_000

_WORTH_SAYING = 5_000  # articles


def _seconds_for_an_article(state: BuildState) -> float:
    """From the last full build, if that was large enough to tell."""
    last_build = state.last_models.build if state.last_models else None
    if last_build and last_build.articles >= _WORTH_SAYING:
        return last_build.seconds / last_build.articles
    return _SECONDS


def announce(store: Store, state: BuildState, full: bool) -> None:
    """Raises DiskFullError before anything is written."""
    counts = store.counts()
    to_do = counts["articles"] if full else counts["unbuilt"]
    if to_do < _WORTH_SAYING:
        return
    never_built = store.value("build.count_never_built")
    graph = never_built * _GRAPH_BYTES if store.folder else 0  # another Neo4j has a disk of its own
    needed = graph + counts["articles"] * (_CACHE_BYTES + _TEMPORARY_BYTES if full else _TEMPORARY_BYTES)
    needed += min(to_do, _MATCHED_ARTICLES) * _MATCHED_BYTES
    log.info(
        "Building %s articles takes about %s, and up to %s of disk",
        f"{to_do:,}",
        time_in_words(to_do * _seconds_for_an_article(state)),
        disk.size_in_words(needed),
    )
    disk.require_room(state.folder, needed + disk.RESERVE, f"building {to_do:,} articles")
