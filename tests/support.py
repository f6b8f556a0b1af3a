"""What several test modules share."""

import json
import subprocess
import sys
import threading
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path

import pytest

from benchmarks.kills import contents as graph
from benchmarks.kills import wipe

__all__ = ["graph", "wipe"]

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared"
DATA = SHARED / "data"
MESH = ROOT / "kb/example/mesh-excerpt.xml"
ABSTRACTS = ROOT / "kb/example/invented-abstracts.jsonl"

real_data = pytest.mark.skipif(not DATA.is_dir(), reason="real articles are in ../shared/data, which is missing")

WORKED_EXAMPLE = """subject,predicate,object,source
protein domain,different from,protein,d1
protein domain,type of,domain,d1
protein domain,type of,domain,d4
gene,different from,protein,d2
internal tandem duplications,type of,mutations,d3
internal tandem duplications,in,juxtamembrane,d3
internal tandem duplications,in,extracellular domains,d3
"""


def written(folder, name, content):
    file = folder / name
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content if isinstance(content, bytes) else content.encode())
    return file


def citation(pmid, title="A title", abstract="", revised="2020-01-01", version=1, doi="", mesh=(), method=""):
    """A made-up record in PubMed's XML."""
    year, month, day = revised.split("-")
    headings = "".join(f'<MeshHeading><DescriptorName UI="{key}">x</DescriptorName></MeshHeading>' for key in mesh)
    return f"""<PubmedArticle><MedlineCitation IndexingMethod="{method}"><PMID Version="{version}">{pmid}</PMID>
    <DateRevised><Year>{year}</Year><Month>{month}</Month><Day>{day}</Day></DateRevised>
    <Article><ArticleTitle>{title}</ArticleTitle><Abstract><AbstractText>{abstract}</AbstractText></Abstract>
    <ELocationID EIdType="doi">{doi}</ELocationID></Article><MeshHeadingList>{headings}</MeshHeadingList>
    </MedlineCitation></PubmedArticle>"""


def pubmed(*records, deleted=()):
    deletions = "".join(f"<DeleteCitation><PMID>{pmid}</PMID></DeleteCitation>" for pmid in deleted)
    return f"<PubmedArticleSet>{''.join(records)}{deletions}</PubmedArticleSet>"


def cypher(kb, text, /, **parameters):
    """Any statement, also one that writes, as a user would run it in Browser."""
    return [record.data() for record in kb.store.driver.execute_query(text, parameters).records]


def one(kb, text, /, **parameters):
    [row] = cypher(kb, text, **parameters)
    return next(iter(row.values()))


def command(kb, *arguments):
    return [sys.executable, "-m", "kb", "--kb", str(getattr(kb, "folder", kb)), *map(str, arguments)]


def score(task, gold, rows, folder):
    """By the independent scorer that comes with the data."""
    answers = written(folder, "answers.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    return json.loads(subprocess.check_output([sys.executable, SHARED / "tools/score.py", task, gold, answers]))


@contextmanager
def serving(handler):
    """A server of the test's own on loopback. Gives its address."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
