"""Two files with a document and its summary on the same line, as fairseq and OpenNMT read them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from extsum.corpora.files import Entry, reading, walk
from extsum.corpora.tables.cells import Row
from extsum.corpora.tables.columns import Columns
from extsum.errors import InputError

PARTNERS = {".source": ".target", ".src": ".tgt"}


def _partner(path: Path) -> Path:
    """A compressed file has two endings. A file without a partner is its own."""
    first, *endings = path.name.split(".")
    return path.with_name(first + "".join(PARTNERS.get(f".{end}", f".{end}") for end in endings))


def partners_of(paths: Sequence[Path]) -> set[Path]:
    return {partner for path in paths if (partner := _partner(path)) != path}


def with_partner(path: Path) -> list[Path]:
    return [file for file in dict.fromkeys([path, _partner(path)]) if file.exists()]


def aligned_rows(
    source: Entry, root: Path, paths: Sequence[Path], columns: Columns, encoding: str
) -> Iterator[Row]:
    """`source` was found in `root`. Its partner is there too, or is another of `paths`."""
    name = source.path.with_suffix(PARTNERS[source.suffix])
    places = [path for path in paths if path in (root, _partner(root))]
    found = walk(places, lambda path: path == name)
    if (target := next(found, None)) is None:
        raise InputError(
            f"{source.where} has no {name.name} beside it, or `path` leaves that out. List both "
            "files there, or give their folder."
        )
    positions = columns.find(["text", "summary"], source.where)
    for number, cells in aligned_lines([source, target], encoding):
        yield Row(source.where, f"line {number}", {n: cells[at] for n, at in positions.items()})


def aligned_lines(files: Sequence[Entry], encoding: str) -> Iterator[tuple[int, Sequence[str]]]:
    """Yield each line's number, and its text in every file."""
    for number, lines in enumerate(zip_longest(*(_lines(file, encoding) for file in files)), 1):
        if not any(lines):
            continue
        if None in lines:
            short, long = files[lines.index(None)], files[[*map(bool, lines)].index(True)]
            raise InputError(
                f"{short.where} ends before line {number:,}, and {long.where} goes on. One is cut "
                "off, or a text has a line break, which would pair all later lines wrongly."
            )
        yield number, lines


def read_lines(path: Path, encoding: str) -> list[str]:
    return [line for entry in walk([path], lambda name: True) for line in _lines(entry, encoding)]


def looks_like_a_table(line: str) -> bool:
    names = line.lower().replace('"', " ").replace(",", " ").replace(";", " ").split()
    is_header = len(names) < 8 and len({"id", "text", "summary"} & set(names)) > 1
    return is_header or line.startswith(('{"', "[{")) or line in ("[", "{")


def _lines(entry: Entry, encoding: str) -> Iterable[str]:
    """Only a newline ends a line: stories hold stray carriage returns."""
    with reading(entry.where):
        for number, line in enumerate(entry.lines(encoding, newline="\n")):
            if not number and "\r" in line.strip() and not line.endswith("\n"):
                raise InputError(f"{entry.where} has the line ends of Mac OS 9. Save it anew.")
            yield " ".join(line.split())
