"""Hashes of the code behind a job, and versions of its libraries."""

import ast
import hashlib
import json
from collections.abc import Iterator
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from extsum.common.errors import InputError
from extsum.common.files import write_text
from extsum.common.folders import files_in

SOURCE = Path(__file__).parents[2]
# They shape no result. Nor do packages' __init__ files, which hold only tables of names.
UNHASHED = ("extsum.common.errors", "extsum.common.progress")


def _file(module: str) -> Path:
    return SOURCE.joinpath(*module.split(".")).with_suffix(".py")


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """Like `ast.walk`, but it skips expressions, which are most of a tree."""
    yield node
    for name in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, name, []):
            yield from _statements(child)


def _without_docstrings(path: Path) -> ast.Module:
    try:
        tree = ast.parse(path.read_bytes(), str(path))
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{path} is not valid Python: {error}") from None
    for node in _statements(tree):
        if (
            isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
            and ast.get_docstring(node, clean=False) is not None
        ):
            del node.body[0]
    return tree


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def file_hash(path: Path) -> str:
    """Comments, docstrings and layout do not count."""
    return _digest(ast.unparse(_without_docstrings(path)))


@cache
def _module(module: str) -> tuple[str, list[str]]:
    """Return a module's hash, and the package's modules that it imports."""
    tree, names = _without_docstrings(_file(module)), []
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    ours = [name for name in names if name.startswith("extsum.") and name not in UNHASHED]
    return _digest(ast.unparse(tree)), [name for name in ours if _file(name).is_file()]


def modules_of(target: str) -> list[str]:
    """Return the module of `module:function`, and all that it imports directly or not."""
    found = [target.partition(":")[0]]
    for module in found:
        found += [name for name in dict.fromkeys(_module(module)[1]) if name not in found]
    return sorted(found)


@cache
def code_hash(target: str) -> str:
    if (folder := SOURCE.joinpath(*target.split("."))).is_dir():  # templates, which count in full
        return _digest(repr([(path.name, path.read_bytes()) for path in files_in(folder)]))
    return _digest(" ".join([target, *(_module(module)[0] for module in modules_of(target))]))


@cache
def library_version(name: str) -> str:
    try:
        return version(name).partition("+")[0]  # torch's CPU and CUDA builds count as one
    except PackageNotFoundError:
        raise InputError(f"this study needs the package {name}, which is not installed") from None


class CodeRecord:
    """Gives the hashes and versions of today, or the recorded ones if the code is frozen."""

    def __init__(self, path: Path, frozen: bool) -> None:
        self.path, self.frozen = path, frozen
        self.recorded: dict[str, str] = json.loads(path.read_bytes()) if path.exists() else {}
        self.used: dict[str, str] = {}

    def code(self, target: str) -> str:
        if target not in self.used:
            self.used[target] = self._frozen(target) or code_hash(target)
        return self.used[target]

    def version(self, library: str) -> str:
        part = f"library {library}"
        if part not in self.used:
            self.used[part] = self._frozen(part) or library_version(library)
        return self.used[part]

    def _frozen(self, part: str) -> str | None:
        return self.recorded.get(part) if self.frozen else None

    def save(self) -> None:
        """Parts that this run does not use keep their entries, as their results do."""
        write_text(
            self.path, json.dumps(self.recorded | self.used, indent=2, sort_keys=True) + "\n"
        )
