"""Annif 1.5 on the same files, in an environment of its own: Omikuji Bonsai (3) and MLLM (1)."""

import json
import os
import sys
from pathlib import Path

from benchmarks.measure import Cost, run
from loaders.detect import read, read_articles
from loaders.records import Article, Heading

URI = "http://id.nlm.nih.gov/mesh/"
MLLM_ARTICLES = 2000
_COMMON = "language=en\nvocab=mesh\nanalyzer=snowball(english)\nlimit=100\n"
_PROJECTS = f"""
[bonsai]
backend=omikuji
ngram=2
min_df=2
cluster_balanced=False
cluster_k=100
max_depth=3
{_COMMON}
[mllm]
backend=mllm
{_COMMON}
[ensemble]
backend=ensemble
sources=bonsai:3,mllm:1
{_COMMON}
"""
# NLTK's own sentence model needs a download, so one is trained on the abstracts. This is not timed.
_PUNKT = """
import sys
from nltk.tokenize.punkt import PunktTrainer, save_punkt_params
save_punkt_params(PunktTrainer(open(sys.argv[1]).read(2_000_000)).get_params(), sys.argv[2])
"""


class Annif:
    """Files are converted to Annif's formats beforehand, outside the times."""

    def __init__(self, folder: Path, mesh: Path, train: Path, test: Path) -> None:
        self.folder = folder
        self.env = {
            "ANNIF_PROJECTS": str(folder / "projects.cfg"),
            "ANNIF_DATADIR": str(folder / "data"),
            "NLTK_DATA": str(folder / "nltk"),
        }
        if self.is_trained():
            return
        python = folder / "venv/bin/python"
        run([sys.executable, "-m", "venv", folder / "venv"])
        run([python, "-m", "pip", "install", "annif[omikuji]==1.5.*"])
        (folder / "projects.cfg").write_text(_PROJECTS)
        (folder / "mesh.ttl").write_text("".join(_concept(h) for h in read(mesh) if isinstance(h, Heading)))
        (folder / "train.tsv").write_text("".join(map(_example, read_articles(read(train), train))))
        tests = ({"document_id": a.pmid, "text": _text(a)} for a in read_articles(read(test), test))
        # `eval` skips articles without subjects, and only its time matters here.
        (folder / "test.tsv").write_text(
            "".join(f"{_text(a)}\t<{URI}D006801>\n" for a in read_articles(read(test), test))
        )
        (folder / "test.jsonl").write_text("".join(json.dumps(row) + "\n" for row in tests))
        punkt = folder / "nltk/tokenizers/punkt_tab/english"
        punkt.mkdir(parents=True, exist_ok=True)
        run([python, "-c", _PUNKT, folder / "train.tsv", punkt], env=self.env)

    def is_trained(self) -> bool:
        return any((self.folder / "data/projects/mllm").glob("mllm-model*"))

    def _run(self, *arguments: object) -> Cost:
        return run([self.folder / "venv/bin/annif", *arguments], env=self.env)

    def train(self) -> Cost:
        jobs, examples = ("--jobs", os.cpu_count()), self.folder / "train.tsv"
        costs = [
            self._run("load-vocab", "--force", "mesh", self.folder / "mesh.ttl"),
            self._run("train", *jobs, "bonsai", examples),
            self._run("train", *jobs, "--docs-limit", MLLM_ARTICLES, "mllm", examples),
        ]
        return Cost(sum(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))

    def suggest(self) -> Cost:
        """The faster of Annif's two ways through a file; only `eval` can use several cores."""
        jobs = ("--jobs", os.cpu_count(), "--metric", "F1@5")
        return min(
            self._run("index", "--force", "--limit", 25, "ensemble", self.folder / "test.jsonl"),
            self._run("eval", *jobs, "--limit", 25, "ensemble", self.folder / "test.tsv"),
        )


def _text(article: Article) -> str:
    return " ".join(f"{article.title} {article.abstract}".split())


def _example(article: Article) -> str:
    return _text(article) + "\t" + " ".join(f"<{URI}{h.split()[0]}>" for h in article.indexing) + "\n"


def _concept(heading: Heading) -> str:
    skos = "http://www.w3.org/2004/02/skos/core#"
    labels = [("prefLabel", heading.name)] + [("altLabel", name) for name in heading.synonyms]
    facts = "; ".join(f"<{skos}{kind}> {json.dumps(name)}@en" for kind, name in labels)
    return f"<{URI}{heading.id}> a <{skos}Concept>; {facts} .\n"
