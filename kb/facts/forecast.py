"""What time and disk a long load will need, judged from the sizes of its files."""

import re
from collections.abc import Sequence
from pathlib import Path

from kb.graph.store import Store
from kb.runtime import disk
from kb.runtime.progress import log, time_in_words
from loaders.unpack import files

_PACKING = 6  # gzip shrinks PubMed's XML by about this factor
_NOT_TEXT = (".pdf", ".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff")  # these lie beside full texts
_NLM_FILE = re.compile(r"(pubmed|medline)\d\dn\d{4}|(desc|supp)\d{4}")

# Bytes in the graph for each byte of text. NLM's own files are mostly markup that is not kept.
# Another file's records are kept whole, and their text twice more, with two indexes.
_GROWTH_OF_NLM_FILES = 0.5
_GROWTH = 3
_BYTES_A_SECOND = 10 * disk.MEGABYTE  # by which the graph grows, on two cores
_WORTH_SAYING = 500 * disk.MEGABYTE


def _bytes_in_graph(file: Path) -> float:
    ending = file.suffix.lower()
    if ending in _NOT_TEXT or not file.is_file():
        return 0
    is_packed_text = ending == ".gz" and not file.stem.endswith(".tar")  # an archive may be mostly pictures
    text = file.stat().st_size * (_PACKING if is_packed_text else 1)
    return text * (_GROWTH_OF_NLM_FILES if _NLM_FILE.match(file.name) else _GROWTH)


def announce(store: Store, paths: Sequence[Path]) -> None:
    """The estimate is rough, so DiskFullError is raised only if not even half of it is free.

    Where articles are stored, the files may be those of an interrupted load, which needs less. That is not refused.
    """
    needed = round(sum(_bytes_in_graph(file) for path in paths for file in files(path)))
    if needed < _WORTH_SAYING:
        return
    time = time_in_words(needed / _BYTES_A_SECOND)
    log.info("Loading takes roughly %s and %s of disk, and building takes more", time, disk.size_in_words(needed))
    if store.folder and not store.counts()["articles"]:
        disk.require_room(store.folder, needed // 2, "loading these files")
