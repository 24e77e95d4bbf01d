"""Prometheus metrics, summed over the web processes of one `serve`."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from django.http import HttpResponse
from django.utils import timezone
from drf_spectacular.utils import extend_schema
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
)
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector
from rest_framework import permissions
from rest_framework.request import Request

from config.processes import METRICS_FOLDER
from duels import selectors
from duels.api.games import IS_PUBLIC_ACTION
from duels.web.views import Endpoint

BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)

_own = CollectorRegistry()
_actions = Counter("duels_actions", "Actions answered in second games.", registry=_own)
_errors = Counter("duels_errors", "Answers of 429 and 5xx.", ["status"], registry=_own)
_latency = Histogram("duels_request_seconds", "Time to answer.", ["kind"], buckets=BUCKETS, registry=_own)
_latency_of = {kind: _latency.labels(kind) for kind in ("action", "api", "page")}
open_streams = Gauge("duels_open_streams", "Open event streams.", multiprocess_mode="livesum", registry=_own)


def count(request: Mapping[str, Any], status: int, seconds: float) -> None:
    """On a quiet server, a count of all actions would tell staff how a first game is going."""
    path = request["PATH_INFO"].rstrip("/")
    if request.get(IS_PUBLIC_ACTION):
        _actions.inc()
        _latency_of["action"].observe(seconds)
    elif not path.endswith(("/actions", "/away")):
        _latency_of["api" if path.startswith("/api/") else "page"].observe(seconds)
    if status == 429 or status >= 500:
        _errors.labels(status).inc()


class _Sweep(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        swept_at = selectors.last_sweep()
        lag = (timezone.now() - swept_at).total_seconds() if swept_at else float("inf")
        yield GaugeMetricFamily("duels_sweep_lag_seconds", "Time since the deadline sweep last ran.", lag)


class Metrics(Endpoint):
    permission_classes = [permissions.IsAdminUser]

    @extend_schema(exclude=True)
    def get(self, request: Request) -> HttpResponse:
        registry = CollectorRegistry()
        registry.register(_Sweep())
        if folder := os.environ.get(METRICS_FOLDER):
            _forget_dead_processes(folder)
            MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
        else:
            registry.register(_own)
        return HttpResponse(generate_latest(registry), CONTENT_TYPE_LATEST)


def _forget_dead_processes(folder: str) -> None:
    """Their counts stay, but their streams are gone."""
    for path in Path(folder).glob("gauge_livesum_*.db"):
        try:
            os.kill(int(path.stem.rpartition("_")[2]), 0)
        except ProcessLookupError:
            path.unlink(missing_ok=True)
