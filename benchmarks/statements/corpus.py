"""medline-modern's articles and their mentions, as a build would pull them, with no database."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np

from analytics.mesh.vocabulary import Vocabulary
from analytics.scratch import Scratch
from analytics.statements.incidence import Incidence, Mentioned
from analytics.statements.term_ids import TermIds
from analytics.text.batch import Batch
from analytics.text.mentions import mentions
from benchmarks.measure import DATA
from kb.graph.store import batches
from loaders.detect import read
from loaders.records import Article, Heading, Supplement

MODERN = [DATA / "medline-modern" / name for name in ("train.xml.gz", "train-headings-only.xml.gz")]


@cache
def headings() -> list[Heading]:
    return [record for record in read(DATA / "mesh/desc2024-full.xml.gz") if isinstance(record, Heading)]


@cache
def vocabulary(with_supplements: bool) -> Vocabulary:
    records = read(DATA / "mesh/supp2024.xml.gz") if with_supplements else ()
    return Vocabulary.of(headings(), [record for record in records if isinstance(record, Supplement)])


@cache
def articles() -> list[Article]:
    records = (record for file in MODERN for record in read(file, keep_sources=False))
    return [record for record in records if isinstance(record, Article)]


def in_batches(given: Sequence[Article], mesh: Vocabulary) -> Iterator[Batch]:
    return (Batch(chunk, mesh.lexicon) for chunk in batches(given, 256))


def mentioned(given: Sequence[Article], mesh: Vocabulary) -> tuple[TermIds, Incidence]:
    """The terms' ids, with the headings first, and where each is mentioned."""
    found = Mentioned.join([Mentioned.of(mentions(batch, mesh.ids)) for batch in in_batches(given, mesh)])
    terms = TermIds.of(list(mesh.number), [found.terms], Scratch())
    return terms, Incidence.of([found], terms, np.ones(len(given)), Scratch())
