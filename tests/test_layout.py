import ast
import re
import subprocess
import sys

import pytest
from support import ROOT, written

OURS = {"analytics", "cypher", "kb", "loaders"}
ALLOWED = {"loaders": ("loaders",), "analytics": ("analytics", "loaders.records"), "cypher": ("cypher",)}


def imports(file):
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


@pytest.mark.parametrize("package", ALLOWED)
def test_imports_flow_one_way(package):
    used = {name for file in (ROOT / package).rglob("*.py") for name in imports(file)}
    assert used
    assert [n for n in used if n.split(".")[0] in OURS | {"neo4j"} and not n.startswith(ALLOWED[package])] == []


def test_records_need_only_the_standard_library():
    assert {name.split(".")[0] for name in imports(ROOT / "loaders/records.py")} <= sys.stdlib_module_names


def test_all_cypher_is_in_its_folder():
    files = [file for package in OURS - {"cypher"} for file in (ROOT / package).rglob("*.py")]
    assert [file for file in files if re.search(r"(MATCH|MERGE|UNWIND) [($]", file.read_text())] == []


def test_help_imports_nothing_heavy():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "kb", "--help"], capture_output=True, text=True)
    assert "annotate" in done.stdout
    assert not re.search(r"\| +(numpy|scipy|neo4j|lxml|spacy|sklearn|fastapi)$", done.stderr, re.M)


def test_a_users_own_analytics_module_is_named(tmp_path):
    written(tmp_path, "analytics.py", "")
    done = subprocess.run([sys.executable, "-m", "kb", "status"], capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert "analytics.py hides meshkb's own package" in done.stderr
