"""Files that an earlier config left behind, and whose inputs have been made anew since."""

from functools import cache, lru_cache
from pathlib import Path

from extsum.engine.records import Records, makers_digest


def outdated_files(results: Path) -> frozenset[Path]:
    """It needs no config. A file without a record, such as one of extsum 0.1.0, is not outdated."""
    runs = tuple(path.stat().st_mtime_ns for path in sorted(results.glob("manifests/*.json")))
    return _after_runs(results, runs)


@lru_cache(maxsize=8)
def _after_runs(results: Path, runs: tuple[int, ...]) -> frozenset[Path]:
    records = Records(str(results)).read_all()

    @cache
    def is_outdated(name: str) -> bool:
        if not (record := records.get(name)) or not record.maker_names:
            return False
        makers = {maker: records.get(maker) for maker in record.maker_names}
        return record.makers != makers_digest(makers) or any(map(is_outdated, makers))

    stale = (record for name, record in records.items() if is_outdated(name))
    return frozenset(path for record in stale for _, path, _ in record.files(str(results)))
