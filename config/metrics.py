"""Prometheus metrics, summed over the web processes of one `serve`."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import accumulate, product
from math import inf
from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString
from rest_framework.request import Request

from config.counters import Counters
from duels import selectors
from duels.api.games import IS_PUBLIC_ACTION
from duels.services import authority
from duels.web.views import Endpoint
from ledger import clock

KINDS = ("action", "api", "page")
BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, inf)
ERRORS = (429, *range(500, 600))

_counters = Counters("actions", "streams", *ERRORS, *product(KINDS, (*BUCKETS, "seconds")))
_counters.reset("streams")  # those of a process that has died are gone, though its counts stay


def count(request: Mapping[str, Any], status: int, seconds: float) -> None:
    """On a quiet server, a count of all actions would tell staff how a first game is going."""
    path = request["PATH_INFO"].rstrip("/")
    if request.get(IS_PUBLIC_ACTION):
        _counters.add("actions")
        _observe("action", seconds)
    elif not path.endswith(("/actions", "/away")):
        _observe("api" if path.startswith("/api/") else "page", seconds)
    if status == 429 or status >= 500:
        _counters.add(status)


def _observe(kind: str, seconds: float) -> None:
    _counters.add((kind, BUCKETS[bisect_left(BUCKETS, seconds)]))
    _counters.add((kind, "seconds"), seconds)


@contextmanager
def open_stream() -> Iterator[None]:
    _counters.add("streams")
    try:
        yield
    finally:
        _counters.add("streams", -1)


class _Served(Collector):
    def collect(self) -> Iterator[Metric]:
        total = _counters.total
        yield CounterMetricFamily("duels_actions", "Actions answered in second games.", total("actions"))
        yield GaugeMetricFamily("duels_open_streams", "Open event streams.", total("streams"))
        errors = CounterMetricFamily("duels_errors", "Answers of 429 and 5xx.", labels=["status"])
        for status in filter(total, ERRORS):
            errors.add_metric([str(status)], total(status))
        yield errors
        latency = HistogramMetricFamily("duels_request_seconds", "Time to answer.", labels=["kind"])
        for kind in KINDS:
            counts = accumulate(total((kind, bucket)) for bucket in BUCKETS)
            buckets = list(zip(map(floatToGoString, BUCKETS), counts, strict=True))
            latency.add_metric([kind], buckets, total((kind, "seconds")))
        yield latency


class _Sweep(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        swept_at = selectors.last_sweep()
        lag = (clock.now() - swept_at).total_seconds() if swept_at else float("inf")
        yield GaugeMetricFamily("duels_sweep_lag_seconds", "Time since the deadline sweep last ran.", lag)


class Metrics(Endpoint):
    to_read = authority.OPERATOR

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        registry = CollectorRegistry()
        registry.register(_Sweep())
        registry.register(_Served())
        return HttpResponse(generate_latest(registry), CONTENT_TYPE_LATEST)
