"""How each stage's time grows with ten times the documents, and with ten times their length."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks import news
from benchmarks.sizes import WARM_UPS, sized
from benchmarks.watch import watch

SMALL_MODEL = {"model": {"extractor_size": 32, "mlp_size": 32}, "training": {"epochs": 1}}
START = 10  # documents, which take no time beyond the start-up
COUNT, COUNT_FOR_SPACY, GROWTH = sized((2000, 50, 10), (START, START, 1))
RESOLUTION = 0.2  # seconds; less than this is lost in the start-up


def documents(count: int, length: int = 1, presplit: bool = True) -> Iterator[news.Row]:
    """A longer document joins several, and keeps the first's summary.

    Each pass over the stories gives a third of their words another ending, so that none is a copy.
    """
    rows = news.rows()
    for number in range(count):
        own = [rows[(length * number + i) % len(rows)] for i in range(length)]
        turn = length * number // len(rows) or ""
        text, summary = (
            [
                line.replace("e ", f"e{turn} ")
                .replace("s ", f"s{turn} ")
                .replace("n ", f"n{turn} ")
                for line in lines
            ]
            for lines in ([line for row in own for line in row["text"]], own[0]["summary"])
        )
        yield {"text": text if presplit else "\n\n".join(text), "summary": summary}


def _measure(
    folder: Path, count: int, length: int, spacy: bool
) -> tuple[Counter[str], dict[str, float]]:
    folder = folder / f"{count}-{length}-{spacy}"
    path = news.write_rows(folder / "news.jsonl", documents(count, length, not spacy))
    values = news.config(folder, path=str(path), **SMALL_MODEL)
    values["run"]["experiments"] = ["scale"]
    values["experiments"] = {"scale": {"systems": ["lead", "avg-rnn+shuffled", "oracle"]}}
    target = (
        str(folder / "results/corpora/news/variants/fitting/no-nouns.arrow") if spacy else "all"
    )
    return watch(news.command(folder, values, target), folder)


def main(folder: Path) -> None:
    news.heading("Growth", "Stage", "Ten times the documents", "Ten times their length", "Peak MB")
    for count, spacy in ((COUNT, False), (COUNT_FOR_SPACY, True)):
        for _ in range(WARM_UPS):
            _measure(folder / "compiles", START, 1, spacy)
        sizes = [(START, 1), (count, 1), (GROWTH * count, 1), (count, GROWTH)]
        runs = {size: _measure(folder, *size, spacy) for size in dict.fromkeys(sizes)}
        (start, _), (base, _), (more, peaks), (longer, _) = map(runs.get, sizes)
        # A job can end between two looks, or be seen before it has used any time.
        seen = {stage for stage in peaks if base[stage]}
        for stage in (
            ("segment", "tag", "variant") if spacy else sorted(seen - {"segment", "fetch"})
        ):
            ratios = [f"{own[stage] / base[stage]:.1f}" for own in (more, longer)]
            if (work := base[stage] - start[stage]) > RESOLUTION:
                net = [(own[stage] - start[stage]) / work for own in (more, longer)]
                ratios = [f"{gross} ({one:.1f})" for gross, one in zip(ratios, net, strict=True)]
            news.show(f"`{stage}`", *ratios, f"{peaks[stage]:,.0f}")
