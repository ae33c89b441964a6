"""A system that cannot be called: it gets the edited documents in a file, and returns a file."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from extsum.corpora.tables.columns import Columns
from extsum.corpora.tables.rows import ReadOptions, is_table, read_rows
from extsum.errors import InputError
from extsum.io.files import atomic
from extsum.probes.edits import UNEDITED, Edit
from extsum.probes.systems import ProbedSystem, Reply, sentences_within


def export_edits(path: Path, edits: Iterable[Edit]) -> None:
    with atomic(path) as scratch, scratch.open("w", encoding="utf-8") as file:
        for edit in edits:
            row = {"id": edit.id, "text": " ".join(edit.sentences), "sentences": edit.sentences}
            file.write(json.dumps(row, ensure_ascii=False) + "\n")


class Written(ProbedSystem):
    def __init__(
        self,
        summaries: Path,
        encoding: str = "utf-8",
        read_as: str | None = None,
        max_words: int | None = None,
    ) -> None:
        if not is_table(summaries, saved := ReadOptions(encoding, read_as)) and summaries.is_file():
            raise InputError(
                f"{summaries} is no table, and probes need the `id` of each summary. If it is a "
                "table under another name, set `read_as` or give --read-as."
            )
        self._path, self._max_words = summaries, max_words
        self._answers: dict[str | None, str | list[str]] = {}
        for row in read_rows(summaries, Columns(["id", "summary"]), saved):
            if (name := row.name("id")) in self._answers:
                raise InputError(f"{row.where}: the id {name!r} occurs twice")
            self._answers[name] = row.text("summary")

    def answerable(self, edits: Sequence[Edit]) -> list[Edit]:
        """A plain file of summaries has no edits, and still shows where its summaries come from."""
        probes = {edit.probe for edit in edits if edit.id in self._answers}
        if UNEDITED not in probes:
            raise InputError(
                f"{self._path} has no summary of a document as it is, such as id {edits[0].id!r}"
            )
        if probes == {UNEDITED} and any(edit.probe for edit in edits) and self._has_edits(edits):
            raise InputError(
                f"{self._path} has summaries of other edits than these. Give the same documents, "
                "probes and seed as when they were exported."
            )
        return [edit for edit in edits if edit.probe in probes]

    def replies(self, edits: Sequence[Edit]) -> list[list[Reply]]:
        return [[self._reply(edit) for edit in edits]]

    def _reply(self, edit: Edit) -> Reply:
        if answer := self._answers.get(edit.id):
            return Reply(answer, seen=sentences_within(edit, self._max_words))
        return Reply(None, "missing" if answer is None else "empty")

    def _has_edits(self, edits: Sequence[Edit]) -> bool:
        stories = {edit.story.id for edit in edits}
        others = filter(None, self._answers.keys() - stories)
        return any(name.rsplit("#", 3)[0] in stories for name in others)
