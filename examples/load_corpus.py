"""A loader for a corpus that meshkb does not know: a folder of notes, each with a few header lines.

python examples/load_corpus.py examples/notes
"""

import sys
from collections.abc import Iterator
from email import message_from_string
from pathlib import Path

from kb import Article, KnowledgeBase


def notes(folder: Path) -> Iterator[Article]:
    for file in sorted(folder.glob("*.note")):
        note = message_from_string(file.read_text(encoding="utf-8"))
        yield Article(title=note["Title"], abstract=" ".join(str(note.get_payload()).split()), local_id=file.stem)


with KnowledgeBase() as kb:
    kb.add(notes(Path(sys.argv[1])), corpus="notes")
    kb.build()
    for row in kb.export("indexing", corpus="notes"):
        print(row["localId"], "; ".join(row["headingNames"]), sep="\t")
