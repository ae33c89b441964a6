"""Hashes of the code behind a job, and versions of its libraries."""

import ast
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from extsum.engine.tables import Entries, entries_of
from extsum.errors import InputError
from extsum.io.checksums import signature
from extsum.io.files import write_text
from extsum.io.folders import files_in
from extsum.io.plugins import with_helpers
from extsum.io.sealed import digest, read_sealed, write_sealed
from extsum.io.syntax import imported_names, parse, statements, without_docstrings

T = TypeVar("T")

SOURCE = Path(__file__).parents[2]
# They shape no result. Packages' __init__ files hold only tables, which count entry by entry.
UNHASHED = ("extsum.errors", "extsum.io.progress")
HASH_LENGTH = 16
REMEMBERED = Path(".snakemake", "extsum", "hashes.json")  # a dry run may write here


def _file(module: str) -> Path:
    return SOURCE.joinpath(*module.split(".")).with_suffix(".py")


def _drop_messages(tree: ast.Module) -> None:
    """No result of extsum's own code depends on what it says in an error or in the log."""
    for node in statements(tree):
        match node:
            case ast.Raise(exc=ast.Call() as call) | ast.Expr(
                ast.Call(ast.Attribute(ast.Name("log"))) as call
            ):
                call.args = []


def _our_names(tree: ast.Module) -> list[str]:
    names = (name for node in statements(tree) for name in imported_names(node))
    return list(dict.fromkeys(name for name in names if name.startswith("extsum.")))


def _our_imports(tree: ast.Module) -> list[str]:
    return [name for name in _our_names(tree) if name not in UNHASHED and _file(name).is_file()]


def _imported_tables(tree: ast.Module) -> Iterator[str]:
    for name in _our_names(tree):
        package, _, constant = name.rpartition(".")
        if constant.isupper() and is_folder(package):
            yield f"{package}:{constant}"


def _take_out_tables(tree: ast.Module, module: str) -> Iterator[str]:
    for node in list(tree.body):
        match node:
            case ast.AnnAssign(ast.Name(name), ast.Subscript(ast.Name("NamedEntries"))):
                tree.body.remove(node)
                yield f"{module}:{name}"


class _Module(NamedTuple):
    hash: str
    imports: list[str]  # of the package's modules
    tables: list[str]  # those that it holds or imports


@cache
def _module(module: str) -> _Module:
    _drop_messages(tree := without_docstrings(_file(module)))
    tables = [*_take_out_tables(tree, module), *_imported_tables(tree)]
    return _Module(digest(ast.unparse(tree)), _our_imports(tree), tables)


def modules_of(target: str) -> list[str]:
    """Return the module of `module:function`, and all that it imports directly or not."""
    found = [target.partition(":")[0]]
    for module in found:
        found += [name for name in _module(module).imports if name not in found]
    return sorted(found)


def tables_of(target: str) -> list[str]:
    modules = () if is_folder(target) else modules_of(target)
    return sorted({table for module in modules for table in _module(module).tables})


def is_folder(target: str) -> bool:
    """Such a target holds templates, which count in full."""
    return SOURCE.joinpath(*target.split(".")).is_dir()


@cache
def code_hash(target: str) -> str:
    """Comments, docstrings, messages and layout do not count."""
    if is_folder(target):
        files = files_in(SOURCE.joinpath(*target.split(".")))
        return digest([(path.name, path.read_text("utf-8")) for path in files], HASH_LENGTH)
    return digest([target, *(_module(module).hash for module in modules_of(target))], HASH_LENGTH)


def current_hashes(targets: Iterable[str]) -> dict[str, str]:
    """Read the files again."""
    _module.cache_clear()
    code_hash.cache_clear()
    return {target: code_hash(target) for target in targets}


def package_signature() -> str:
    """While this stays the same, no hash has changed. It takes a hundredth of their time."""
    paths: list[str] = []  # every job calls this, and Path would double its time
    for folder, below, names in os.walk(SOURCE / "extsum"):
        below[:] = set(below) - {"__pycache__"}
        paths += (f"{folder}/{name}" for name in names if not name.startswith("."))
    return signature(map(os.stat, sorted(paths)))


def imports_of_plugin(file: Path) -> list[str]:
    """Return those of our modules that a user's file or its helpers import."""
    return [name for path in with_helpers(file) for name in _our_imports(parse(path))]


@cache
def library_version(name: str) -> str:
    from importlib.metadata import PackageNotFoundError, version  # a restored job is spared this

    try:
        return version(name).partition("+")[0]  # torch's CPU and CUDA builds count as one
    except PackageNotFoundError:
        raise InputError(f"this study needs the package {name}, which is not installed") from None


class CodeParts:
    """What keys say of the code. A part is computed from what is installed, unless it is known."""

    def __init__(self, known: Mapping[str, Any]) -> None:
        self.known = known
        self.used: dict[str, Any] = {}

    def code(self, target: str) -> str:
        return self._part("", target, code_hash)

    def tables(self, target: str) -> list[str]:
        return self._part("tables ", target, tables_of)

    def entries(self, table: str) -> Entries:
        return self._part("entries ", table, entries_of)

    def version(self, library: str) -> str:
        return self._part("library ", library, library_version)

    def _part(self, kind: str, name: str, compute: Callable[[str], T]) -> T:
        if (part := kind + name) not in self.used:
            self.used[part] = self.known[part] if part in self.known else compute(name)
        return self.used[part]


class CodeRecord:
    """`installed` is what would run today. `counted` is the same, unless the code is frozen."""

    def __init__(self, path: Path, frozen: bool) -> None:
        self.path, self.frozen, self.package = path, frozen, package_signature()
        self.recorded = self._read()
        # Hashing takes half a second, and is spared while no file of the package has changed.
        remembered = (read_sealed(REMEMBERED) or {}).get(self.package, {})
        self.installed = CodeParts(remembered)
        self.counted = CodeParts(remembered | self.recorded) if frozen else self.installed

    def remember(self) -> None:
        """Keep for the next run the parts that only the text of the package's files shapes."""
        parts, others = {**self.installed.known, **self.installed.used}, ("entries ", "library ")
        kept = {part: found for part, found in parts.items() if not part.startswith(others)}
        with suppress(OSError):  # it only saves time
            write_sealed(REMEMBERED, {self.package: kept})

    def hashes(self) -> dict[str, str]:
        """Return those of the code that is used."""
        return {part: found for part, found in sorted(self.counted.used.items()) if " " not in part}

    def save(self) -> None:
        """Parts that this run does not use keep their entries, as their results do."""
        parts = self.recorded | self.counted.used
        write_text(self.path, json.dumps(parts, indent=2, sort_keys=True) + "\n")

    def _read(self) -> dict[str, Any]:
        try:
            recorded = json.loads(self.path.read_bytes())
        except FileNotFoundError:
            return {}
        except ValueError:
            recorded = None
        if isinstance(recorded, dict):
            return recorded
        if self.frozen:
            raise InputError(
                f"freeze_code: {self.path} is damaged. Put back a copy, or delete it to go on "
                "with the installed code."
            )
        return {}
