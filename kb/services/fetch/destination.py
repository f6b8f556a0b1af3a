"""The knowledge base that a fetch loads into."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from kb.facts import loading
from kb.graph.store import Store
from kb.runtime import disk
from kb.runtime.progress import log, time_in_words
from kb.runtime.workers import Workers
from loaders.records import Article

# Bytes on disk for a PubMed record with its abstract. docs/fetching.md says what they rest on.
_LOADED_SIZE = 4_000
_XML_SIZE = 12_000
_BUILT_SIZE = 80_000
_SECONDS_TO_LOAD = 0.001  # one record, on two cores and without the download
_WORTH_SAYING = 10_000  # records


@dataclass(frozen=True)
class Destination:
    store: Store
    folder: Path
    workers: Workers


def downloads_folder(destination: Destination) -> Path:
    folder = destination.folder / "downloads"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def load_and_delete(destination: Destination, download: Path, corpus: str | None = None) -> Counter[str]:
    try:
        with destination.store.writing():
            return loading.load_paths(destination.store, [download], corpus, None, destination.workers)
    finally:
        download.unlink()


def load_articles(destination: Destination, articles: Iterable[Article], corpus: str) -> Counter[str]:
    with destination.store.writing():
        return loading.load_records(destination.store, articles, corpus, None, f"Loading {corpus}")


def require_room_for(destination: Destination, records: int, keeps_xml: bool) -> None:
    """Say what time and disk a long fetch needs, and refuse it if a managed server's disk has too little."""
    xml = records * _XML_SIZE if keeps_xml else 0
    loaded = records * _LOADED_SIZE + xml
    built = records * _BUILT_SIZE + xml
    if records >= _WORTH_SAYING:
        sizes = map(disk.size_in_words, (loaded, built))
        log.info("%s records take about %s of disk, and %s once they are built", f"{records:,}", *sizes)
        log.info("Loading them takes about %s, beside the download", time_in_words(records * _SECONDS_TO_LOAD))
    if destination.store.folder:
        disk.require_room(destination.store.folder, loaded + disk.RESERVE, f"loading {records:,} records")
