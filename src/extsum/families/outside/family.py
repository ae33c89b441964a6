"""Outside systems, as a study plans them."""

from collections.abc import Iterator
from typing import Any

from extsum.config.schema import Config
from extsum.engine.sources import Source, one_file
from extsum.engine.work import Work
from extsum.errors import InputError, suggest
from extsum.study.evaluation import Evaluation
from extsum.study.family import Family
from extsum.study.system import Kind, System

SAVED = {"encoding", "read_as"}


class Outside(Family):
    """A system's `method` is its name under `systems`, where its files are."""

    def systems(self, config: Config) -> Iterator[System]:
        for name, section in config.systems.items():
            if not section.summaries:
                continue
            if section.model_fields_set - {"summaries", "max_words", *SAVED}:
                raise InputError(
                    f"systems.{name}: an outside system has only `summaries`, `encoding`, "
                    "`read_as` and `max_words`"
                )
            for corpus in section.summaries if isinstance(section.summaries, dict) else ():
                if corpus not in config.corpora:
                    hint = suggest(corpus, config.corpora)
                    raise InputError(f"systems.{name}.summaries: unknown corpus {corpus!r}; {hint}")
            yield System(name, self.name, Kind.OUTSIDE, name, built_in=False)

    def about(self, system: System) -> str:
        return "is a system that was run elsewhere, and whose summaries were read from a file"

    def particulars(self, evaluation: Evaluation, config: Config) -> list[str]:
        limit = config.systems[evaluation.system.method].max_words
        return [f"is taken to have read only the first {limit:,} words of a text"] if limit else []

    def covers(self, system: System, corpus: str, config: Config) -> bool:
        return bool(_file(system, corpus, config))

    def check_available(self, evaluation: Evaluation, config: Config) -> None:
        system = evaluation.system
        one_file(
            f"systems.{system.method}.summaries", _file(system, evaluation.view.corpus, config)
        )

    def summaries(self, evaluation: Evaluation, config: Config) -> Source:
        return Source(paths=(_file(evaluation.system, evaluation.view.corpus, config),))

    def saved_as(self, evaluation: Evaluation, config: Config) -> dict[str, Any]:
        section = config.systems[evaluation.system.method]
        return section.model_dump(include=SAVED, exclude_defaults=True)

    def probing(self, evaluation: Evaluation, config: Config) -> Work:
        sources = {"summaries": self.summaries(evaluation, config)}
        limit = {"max_words": config.systems[evaluation.system.method].max_words}
        return Work(
            settings=limit | self.saved_as(evaluation, config),
            sources=sources,
            function="extsum.families.outside.written:Written",
        )


def _file(system: System, corpus: str, config: Config) -> str:
    files = config.systems[system.method].summaries
    return files.get(corpus, "") if isinstance(files, dict) else files or ""


FAMILY = Outside
