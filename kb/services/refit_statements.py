"""Fits the shipped extractor of statements again, from files. Needs no database."""

from collections.abc import Sequence
from pathlib import Path

from analytics import storage
from analytics.mesh.names import Names
from analytics.mesh.vocabulary import Vocabulary
from analytics.statements.extraction import extractor, fitting
from analytics.text.words import hash64
from kb.runtime.progress import stage
from kb.services.refit import checked_output
from loaders import unpack
from loaders.detect import read
from loaders.errors import InputError
from loaders.formats import pubtator_annotations
from loaders.records import AnnotatedAbstract, Article, Heading, Supplement

_FEWEST_ANNOTATED = 100
_MOST_INDEXED = 18_000  # keeps a fit to about a minute


def read_annotated(paths: Sequence[Path]) -> list[AnnotatedAbstract]:
    """An abstract that several files annotate is taken from the first."""
    by_id: dict[str, AnnotatedAbstract] = {}
    for path in paths:
        for source in unpack.sources(path):
            for abstract in pubtator_annotations.read(source):
                by_id.setdefault(abstract.id, abstract)
    return list(by_id.values())


def sample_of_indexed(articles: Sequence[Article]) -> list[Article]:
    """Of those that have an abstract and qualifiers, the same ones in every run."""
    usable = [article for article in articles if article.abstract and any("/" in entry for entry in article.indexing)]
    return sorted(usable, key=lambda article: hash64(article.id))[:_MOST_INDEXED]


def refit(annotated_paths: Sequence[Path], other_paths: Sequence[Path], output: Path | None) -> Path:
    """`other_paths` hold MeSH and indexed articles."""
    output = checked_output(output, extractor.FILE)
    with stage("Reading"):
        annotated = read_annotated(annotated_paths)
        records = [record for path in other_paths for record in read(path, keep_sources=False)]
        headings = [record for record in records if isinstance(record, Heading)]
        if len(annotated) < _FEWEST_ANNOTATED or not headings:
            raise InputError(f"Fitting needs MeSH and at least {_FEWEST_ANNOTATED} abstracts in PubTator's format")
        vocabulary = Vocabulary.of(headings, [record for record in records if isinstance(record, Supplement)])
        names = Names(headings)
        indexed = []
        for article in sample_of_indexed([record for record in records if isinstance(record, Article)]):
            qualifiers = {heading: given.qualifiers for heading, given in names.resolve(article.indexing).items()}
            indexed.append(fitting.IndexedArticle(article, qualifiers))
    with stage("Fitting the extractor"):
        try:
            model = fitting.fit(vocabulary, annotated, indexed)
        except ValueError as error:  # from scikit-learn, when all examples are of one class
            raise InputError(f"These abstracts annotate too few chemicals, diseases or relations: {error}") from None
        storage.save_packed(model, output)
    return output
