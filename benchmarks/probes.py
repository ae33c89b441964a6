"""Probing Lead, against scoring as many summaries as the probes produce."""

from pathlib import Path

from benchmarks import news
from benchmarks.sizes import REPEATS, sized
from extsum.io.storage import count_rows

STORIES, START = sized((1000, 20), (10, 5))
SCORED_TIMES = 5  # as often as the probes' summaries, so that start-up does not drown the time


def seconds(folder: Path, rows: list[news.Row], *command: str) -> float:
    """Start-up is the time for `START` rows."""
    times = []
    for some in (rows[:START], rows):
        path = news.write_rows(folder / "rows.jsonl", some)
        arguments = ["-m", "extsum", command[0], path, *command[1:]]
        times.append(min(news.run(folder, *arguments) for _ in range(REPEATS)))
    return (times[1] - times[0]) * len(rows) / (len(rows) - START)


def main(folder: Path) -> None:
    rows, probe = news.rows(), ["probe", "--system", "lead", "--out", "out"]
    probing = seconds(folder, rows[:STORIES], *probe)
    summaries = count_rows([folder / "out" / "cases.parquet"])
    pairs = [{"summary": row["text"][:3], "references": [row["summary"]]} for row in rows[:STORIES]]
    pairs = [{"id": n} | pairs[n % STORIES] for n in range(SCORED_TIMES * summaries)]
    scoring = seconds(folder, pairs, "score", "--out", "out.parquet") / SCORED_TIMES
    tenfold = seconds(folder, rows[: 10 * STORIES], *probe)
    news.heading("Probes", "Work", "Seconds", "Times the row above")
    news.show(f"`extsum score` on {summaries:,} summaries", f"{scoring:.2f}", "")
    news.show(
        f"`extsum probe` on {STORIES:,} stories", f"{probing:.1f}", f"{probing / scoring:.1f}"
    )
    news.show(f"On {10 * STORIES:,} stories", f"{tenfold:.1f}", f"{tenfold / probing:.1f}")
