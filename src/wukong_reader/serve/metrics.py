"""The figures that `/metrics` gives to Prometheus."""

from collections.abc import Mapping

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

_SECONDS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300)


class Metrics:
    def __init__(self) -> None:
        self._registry = own = CollectorRegistry()
        ProcessCollector(registry=own)
        self._requests = Counter("wukong_requests", "Requests that were answered.", ["route", "status"], registry=own)
        self._seconds = Histogram(
            "wukong_request_seconds", "Time to answer.", ["route"], buckets=_SECONDS, registry=own
        )
        self._files = Counter("wukong_files", "Files that were read, or that failed.", ["outcome"], registry=own)
        self._pages = Counter("wukong_pages", "Pages that were read.", registry=own)
        self._waiting = Gauge("wukong_waiting_uploads", "Uploads that have not been answered yet.", registry=own)
        self._documents = Gauge("wukong_documents", "Documents in the store.", ["state"], registry=own)

    def count_request(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def count_file(self, pages: int | None) -> None:
        """A file that failed has None."""
        self._files.labels("failed" if pages is None else "read").inc()
        self._pages.inc(pages or 0)

    def text(self, waiting: int, documents: Mapping[str, int]) -> bytes:
        self._waiting.set(waiting)
        for state, count in documents.items():
            self._documents.labels(state).set(count)
        return generate_latest(self._registry)
