"""Reading a corpus of CNN/DailyMail's size with every check, against the first release's none."""

import json
from pathlib import Path

from benchmarks import memory, news, reruns
from extsum.io.storage import read_table


def main(folder: Path) -> None:
    values = news.config(folder, path=memory.write_corpus(folder)) | {"results": "results"}
    del values["share_process"]  # the release does not know it
    (config := folder / "study.yaml").write_text(json.dumps(values))
    versions = {
        "The release's `ingest`": (reruns.unpack_release(folder / "release"), "documents.parquet"),
        "`ingest` and `check_corpus`": (news.ROOT, "checked.json"),
    }
    seconds = {
        name: reruns.snakemake(
            code, folder / code.name, f"results/corpora/news/{target}", "--configfile", str(config)
        )
        for name, (code, target) in versions.items()
    }
    news.heading("The checks", "Stages", "Seconds", "Ratio")
    for name, value in seconds.items():
        news.show(name, f"{value:.0f}", f"{value / next(iter(seconds.values())):.2f}")
    notices = read_table(folder / news.ROOT.name / "results/corpora/news/notices.parquet")
    print("\nNoted:", notices["reason"].value_counts().to_pylist())
