"""Annotating medline-modern/test with the whole record, beside Annif giving headings. Whole processes are timed."""

from benchmarks.annif_peer import Annif
from benchmarks.measure import SUPPLEMENTS, Cost, Scratch, print_table
from benchmarks.speed.bench import FULL_MESH, TEST, TRAIN, Bench, filled, stop

_TRIES = 3  # of meshkb's few seconds; the median counts


def _annotating(meshkb: Scratch) -> Cost:
    return sorted(meshkb("annotate", TEST, "--format", "jsonl") for _ in range(_TRIES))[_TRIES // 2]


def beside_annif(bench: Bench) -> None:
    annif = Annif(bench.folder / "annif", FULL_MESH, TRAIN, TEST)
    if not annif.is_trained():
        annif.train()
    theirs = annif.suggest()

    shipped = Scratch(bench.folder / "mesh-alone")
    shipped.folder.mkdir(exist_ok=True)
    shipped("load", FULL_MESH, SUPPLEMENTS)
    shipped("build")
    ours = {"meshkb, with the shipped model alone": _annotating(shipped)}
    stop(shipped)
    ours["meshkb, with medline-modern/train built too"] = _annotating(filled(bench.today))

    costs = {"Annif": theirs} | ours
    rows = ([name, cost.seconds, cost.megabytes, theirs.seconds / cost.seconds] for name, cost in costs.items())
    print_table("Annotating 1,500 abstracts", ["System", "Seconds", "Peak MB", "Times as fast"], rows)
