"""Progress as whole lines, which stay readable when jobs share a terminal or write to a log."""

import logging
from datetime import timedelta
from time import monotonic

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 20


class Progress:
    """Counts work, and is silent for jobs that end quickly."""

    def __init__(self, unit: str, total: int | None = None) -> None:
        self.unit, self.total, self.done = unit, total, 0
        self.started = self.shown = monotonic()

    def advance(self, amount: int = 1, note: str = "") -> None:
        self.done += amount
        now = monotonic()
        if now - self.shown < SECONDS_BETWEEN_LINES or not self.done:
            return
        self.shown = now
        rate = self.done / (now - self.started)
        parts = [f"{self.done:,} {self.unit}", f"{rate:,.1f}/s"]
        if self.total:
            left = timedelta(seconds=round((self.total - self.done) / rate))
            parts += [f"{self.done / self.total:.0%}", f"{left} left"]
        log.info(", ".join([*parts, note] if note else parts))
