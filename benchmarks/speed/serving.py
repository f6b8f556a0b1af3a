"""Suggestions over HTTP, to one client and to many, beside the last release."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import count
from statistics import median
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

from benchmarks.measure import print_table
from benchmarks.speed.bench import RELEASE, TEST, Bench, filled, stop
from loaders.detect import read, read_articles

CLIENTS = 20
SECONDS = 12  # for each measure
_WARM_UP_SECONDS = 8


class Request(NamedTuple):
    path: str
    body: str
    content_type: str


def _requests() -> dict[str, list[Request]]:
    articles = list(read_articles(read(TEST), TEST))
    texts = [json.dumps({"title": article.title, "abstract": article.abstract}) for article in articles]
    forms = [urlencode({"text": f"{article.title}\n{article.abstract}"}) for article in articles]
    return {
        "The page's": [Request("/api/suggest", text, "application/json") for text in texts],
        "Annif's": [Request("/v1/projects/mesh/suggest", form, "application/x-www-form-urlencoded") for form in forms],
    }


def _latencies(address: str, requests: list[Request], clients: int, seconds: float) -> tuple[list[float], float]:
    """Each client asks again as soon as it has an answer. Gives every answer's seconds, and those of the whole."""
    numbers = count()
    start = time.perf_counter()

    def client(_: int) -> list[float]:
        connection = HTTPConnection(urlsplit(address).netloc, timeout=120)
        waited = []
        while (asked := time.perf_counter()) < start + seconds:
            request = requests[next(numbers) % len(requests)]
            connection.request("POST", request.path, request.body.encode(), {"Content-Type": request.content_type})
            reply = connection.getresponse()
            content = reply.read()
            if reply.status != 200:
                raise RuntimeError(f"{request.path} answered {reply.status}: {content!r}")
            waited.append(time.perf_counter() - asked)
        return waited

    with ThreadPoolExecutor(clients) as threads:
        return [each for own in threads.map(client, range(clients)) for each in own], time.perf_counter() - start


def beside_release(bench: Bench) -> None:
    measures: dict[str, list[float]] = {}
    for meshkb in (bench.release, bench.today):
        with filled(meshkb).serving() as address:
            for route, requests in _requests().items():
                _latencies(address, requests[::-1], 2, _WARM_UP_SECONDS)
                alone, _ = _latencies(address, requests, 1, SECONDS)
                together, seconds = _latencies(address, requests, CLIENTS, SECONDS)
                measures.setdefault(f"{route} route, one client, median ms", []).append(1000 * median(alone))
                measures.setdefault(f"{route} route, {CLIENTS} clients, a second", []).append(len(together) / seconds)
        if meshkb is bench.release:
            stop(meshkb)
    rows = ([name, before, today, today / before] for name, (before, today) in measures.items())
    print_table("Suggestions with medline-modern/train built", ["Measure", RELEASE, "Today", "Ratio"], rows)
