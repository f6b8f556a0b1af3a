"""The figures of docs/sizing.md. Run it with nothing else running.

python -m benchmarks.speed [build|serve|annif|dask|daily ...] [--keep FOLDER]
python -m benchmarks.speed growth [--abstracts N]
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks.measure import hardware
from benchmarks.speed import annotating, building, growth, serving
from benchmarks.speed.bench import Bench

FIGURES = {
    "build": building.beside_release,
    "serve": serving.beside_release,
    "annif": annotating.beside_annif,
    "dask": building.on_dask,
    "daily": building.daily,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("figures", nargs="*", default=list(FIGURES))
    parser.add_argument("--keep", type=Path, help="a folder in which what is built and trained stays for the next run")
    parser.add_argument("--abstracts", type=int, default=500_000, help="the larger size for growth")
    options = parser.parse_args()
    print(hardware())
    with tempfile.TemporaryDirectory(prefix="meshkb-") as folder, Bench(options.keep or Path(folder)) as bench:
        for name in options.figures:
            if name == "growth":
                growth.tenfold(options.abstracts)
            else:
                FIGURES[name](bench)


main()
