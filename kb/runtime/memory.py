"""The budget of memory, from which the size of a shard and the number of workers follow."""

import os

import psutil

from analytics.scratch import MOST_CELLS
from kb.runtime.disk import MEGABYTE
from loaders.errors import InputError

# Peaks that were measured with the full MeSH and its supplementary concepts.
_MAIN_MEGABYTES = 1_000  # of a build's own process, without a shard
_WORKER_MEGABYTES = 700
_BYTES_IN_A_CELL = 60  # of a shard, with the copies that working on it makes

_LEAST_MEGABYTES = 2_000


def budget_in_megabytes() -> int:
    """For a command and its workers together: MESHKB_MEMORY_MB, else a third of the machine's memory."""
    if chosen := os.environ.get("MESHKB_MEMORY_MB"):
        if not chosen.isdecimal() or int(chosen) < _LEAST_MEGABYTES:
            raise InputError(f"MESHKB_MEMORY_MB must be a whole number from {_LEAST_MEGABYTES}, not {chosen!r}")
        return int(chosen)
    return max(psutil.virtual_memory().total // MEGABYTE // 3, _LEAST_MEGABYTES)


def shard_cells() -> int:
    """A shard may take a twentieth of the budget."""
    return min(budget_in_megabytes() * MEGABYTE // 20 // _BYTES_IN_A_CELL, MOST_CELLS)


def worker_count() -> int:
    """One for each core, as far as the budget goes."""
    import loky

    shard = shard_cells() * _BYTES_IN_A_CELL // MEGABYTE
    affordable = (budget_in_megabytes() - _MAIN_MEGABYTES - shard) // _WORKER_MEGABYTES
    return max(min(loky.cpu_count(), affordable), 1)
