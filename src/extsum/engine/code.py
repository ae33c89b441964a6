"""Hashes of the code behind a job, and versions of its libraries."""

import ast
import json
import os
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from extsum.errors import InputError
from extsum.io.checksums import signature
from extsum.io.files import write_text
from extsum.io.folders import files_in
from extsum.io.plugins import with_helpers
from extsum.io.sealed import digest, read_sealed, write_sealed
from extsum.io.syntax import imported_names, parse, statements, without_docstrings

SOURCE = Path(__file__).parents[2]
# They shape no result. Nor do packages' __init__ files, which hold only tables of names.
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


def _our_imports(tree: ast.Module) -> list[str]:
    names = (name for node in statements(tree) for name in imported_names(node))
    ours = (name for name in names if name.startswith("extsum.") and name not in UNHASHED)
    return [name for name in dict.fromkeys(ours) if _file(name).is_file()]


@cache
def _module(module: str) -> tuple[str, list[str]]:
    """Return a module's hash, and the package's modules that it imports."""
    _drop_messages(tree := without_docstrings(_file(module)))
    return digest(ast.unparse(tree)), _our_imports(tree)


def modules_of(target: str) -> list[str]:
    """Return the module of `module:function`, and all that it imports directly or not."""
    found = [target.partition(":")[0]]
    for module in found:
        found += [name for name in _module(module)[1] if name not in found]
    return sorted(found)


def is_folder(target: str) -> bool:
    """Such a target holds templates, which count in full."""
    return SOURCE.joinpath(*target.split(".")).is_dir()


@cache
def code_hash(target: str) -> str:
    """Comments, docstrings, messages and layout do not count."""
    if is_folder(target):
        files = files_in(SOURCE.joinpath(*target.split(".")))
        return digest([(path.name, path.read_text("utf-8")) for path in files], HASH_LENGTH)
    return digest([target, *(_module(module)[0] for module in modules_of(target))], HASH_LENGTH)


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


class CodeRecord:
    """Gives the hashes and versions of today, or the recorded ones if the code is frozen."""

    def __init__(self, path: Path, frozen: bool) -> None:
        self.path, self.frozen = path, frozen
        self.recorded = self._read()
        self.used: dict[str, str] = {}
        self.package = package_signature()
        self._hashes: dict[str, str] = (read_sealed(REMEMBERED) or {}).get(self.package, {})

    def installed(self, target: str) -> str:
        """Hashing takes half a second, and is spared while no file of the package has changed."""
        if target not in self._hashes:
            self._hashes[target] = code_hash(target)
        return self._hashes[target]

    def code(self, target: str) -> str:
        if target not in self.used:
            self.used[target] = self._frozen(target) or self.installed(target)
        return self.used[target]

    def version(self, library: str) -> str:
        part = f"library {library}"
        if part not in self.used:
            self.used[part] = self._frozen(part) or library_version(library)
        return self.used[part]

    def remember_hashes(self) -> None:
        with suppress(OSError):  # it only saves time
            write_sealed(REMEMBERED, {self.package: self._hashes})

    def save(self) -> None:
        """Parts that this run does not use keep their entries, as their results do."""
        write_text(
            self.path, json.dumps(self.recorded | self.used, indent=2, sort_keys=True) + "\n"
        )

    def _frozen(self, part: str) -> str | None:
        return self.recorded.get(part) if self.frozen else None

    def _read(self) -> dict[str, str]:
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
