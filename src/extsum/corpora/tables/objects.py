"""The records of JSON and JSON Lines files."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from json import JSONDecodeError
from typing import Any, TextIO

from extsum.corpora.files import Entry, checked_text, too_large
from extsum.corpora.tables.columns import MEETING
from extsum.errors import InputError
from extsum.text.limits import MAX_RECORD_BYTES, MAX_WHOLE_BYTES

Objects = Iterator[tuple[str, object]]  # each object with its place, such as "line 7"

CHUNK = 2**20  # characters
_OPENING, _COMMA = re.compile(r"\s*\[\s*"), re.compile(r"\s*,\s*")


def _json_lines(lines: Iterable[str], where: str) -> Objects:
    for number, line in enumerate(lines, 1):
        if not (line := line.lstrip("\ufeff")).strip():
            continue
        try:
            yield f"line {number}", json.loads(line)
        except (ValueError, RecursionError) as error:
            # The parser sees a single line, so the line number in its message would mislead.
            reason = str(error)
            if isinstance(error, JSONDecodeError):
                reason = f"{error.msg}: column {error.pos + 1}"
            raise InputError(
                f"{where}, line {number} is not valid JSON, or is cut off ({reason}). "
                "Each line must hold one object."
            ) from None


def json_lists(
    entry: Entry, encoding: str, is_record: Callable[[Iterable[str]], bool]
) -> Iterator[tuple[str, Objects]]:
    """Yield each list of records in a JSON or JSON Lines file, with the key that it is under."""
    if entry.starts_with("[", encoding):
        yield "", _array(entry.decoded(encoding), entry.where)
        return
    lines = entry.lines(encoding, MAX_WHOLE_BYTES if entry.suffix == ".json" else MAX_RECORD_BYTES)
    top: list[str] = []
    while sum(not line.isspace() for line in top) < 2 and (line := next(lines, "")):
        top.append(line)
    filled = [line.strip() for line in top if not line.isspace()]
    # People give either kind the other's ending.
    if entry.suffix == ".json":
        by_line = len(filled) == 2 and filled[0][-1] == "}" and all(s[0] == "{" for s in filled)
    else:
        by_line = not (filled and filled[0].startswith("["))
    if by_line:
        yield "", _json_lines(chain(top, lines), entry.where)
        return
    content = _whole(chain(top, lines), entry.where)
    if isinstance(content, dict) and MEETING in content:  # QMSum has a file for each, by its name
        content = [{"id": entry.path.stem} | content]
    for name, items in _lists(content, is_record, entry.where).items():
        yield name, ((f"{name} record {i}".strip(), item) for i, item in enumerate(items, 1))


def _array(text: TextIO, where: str) -> Objects:
    """Read a list one record at a time, though all of it may be on one line.

    ijson cannot serve: it refuses the NaN that Python writes for a missing cell, and its fast
    parser turns half of a surrogate pair into a question mark.
    """
    decode, held, at, number = json.JSONDecoder().raw_decode, "", 0, 1
    while True:
        try:
            if not (gap := (_COMMA if number > 1 else _OPENING).match(held, at)):
                raise JSONDecodeError("Expecting a comma, or the end of the list", held, at)
            item, at = decode(held, gap.end())
        except (ValueError, RecursionError) as error:
            held, at = held[at:], 0
            if len(held) > MAX_RECORD_BYTES:
                raise too_large(f"{where}, record {number} is not valid JSON, or") from None
            if more := text.read(max(CHUNK, len(held))):
                held += checked_text(more, where)
            elif "".join(held.split()) == ("]" if number > 1 else "[]"):
                return
            else:
                reason = f"record {number}: {getattr(error, 'msg', error)}"
                raise InputError(f"{where} is not valid JSON, or is cut off ({reason})") from None
        else:
            yield f"record {number}", item
            number += 1


def _whole(lines: Iterable[str], where: str) -> Any:
    kept, size = [], 0
    for line in lines:
        if (size := size + len(line)) > MAX_WHOLE_BYTES:
            raise too_large(where, MAX_WHOLE_BYTES)
        kept.append(line)
    try:
        return json.loads("".join(kept))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{where} is not valid JSON, or is cut off ({error})") from None


def _lists(
    content: Any, is_record: Callable[[Iterable[str]], bool], where: str
) -> dict[str, list[Any]]:
    if not isinstance(content, dict):
        return {"": content if isinstance(content, list) else [content]}
    objects = {key: value for key, value in content.items() if isinstance(value, dict)}
    if content and len(objects) == len(content):
        if is_record(content):  # pandas's default: by column, then by row
            rows = dict.fromkeys(row for column in objects.values() for row in column)
            return {"": [{name: cells.get(row) for name, cells in objects.items()} for row in rows]}
        return {"": [{"id": key} | value for key, value in objects.items()]}
    lists = {
        key: value
        for key, value in content.items()
        if isinstance(value, list) and value and isinstance(value[0], dict)
    }
    columns = {key: value for key, value in content.items() if isinstance(value, list)}
    if is_record(columns) and len(sizes := set(map(len, columns.values()))) == 1 and max(sizes) > 1:
        if "id" in columns:
            by_row = zip(*columns.values(), strict=True)
            return {"": [dict(zip(columns, row, strict=True)) for row in by_row]}
        if "id" not in content:
            raise InputError(
                f"{where} may be one document with lists of {max(sizes):,} sentences, or "
                f"{max(sizes):,} documents by column. For one, put [ ] around the object. For "
                'several, add a list "id", or write an object on each line of a .jsonl file.'
            )
    if is_record(content) or not lists:
        return {"": [content]}
    wanted = {key: items for key, items in lists.items() if len(lists) == 1 or is_record(items[0])}
    # Where no list has the columns, one record's are named in the error.
    return wanted or {"": max(lists.values(), key=len)[:1]}
