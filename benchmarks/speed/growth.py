"""Time, memory and disk for synthetic abstracts, at one size and at a tenth of it."""

from benchmarks.measure import MESH, print_table, scratch
from benchmarks.speed.bench import megabytes_in, print_stages
from benchmarks.synthetic import write_corpus

_HEADER = ["Abstracts", "Load and build, s", "Peak MB", "Graph, kB each", "Cache, kB each", "In all, kB each"]


def _at_size(abstracts: int) -> list[float]:
    """MeSH is loaded and built first, so that the time is that of the articles. The disk includes MeSH."""
    with scratch() as meshkb:
        meshkb("load", MESH)
        meshkb("build")
        file = write_corpus(meshkb.folder / "synthetic.jsonl", abstracts, MESH)
        costs = meshkb("load", file), meshkb("build")
        file.unlink()
        meshkb("stop")
        print_stages(f"{abstracts:,} abstracts", *costs)
        sizes = [1000 * megabytes_in(meshkb.folder / part) / abstracts for part in ("neo4j", "cache", "")]
    row = [abstracts, sum(cost.seconds for cost in costs), max(cost.megabytes for cost in costs), *sizes]
    print_table("Synthetic abstracts", _HEADER, [row])
    return row


def tenfold(abstracts: int) -> None:
    small = _at_size(abstracts // 10)
    large = _at_size(abstracts)
    print(f"\nTen times the abstracts take {large[1] / small[1]:.1f} times as long.")
