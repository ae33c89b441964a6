"""A user's Python file, and the helper modules that it imports from its own folder."""

import ast
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from runpy import run_path
from types import CodeType
from typing import Any

from extsum.errors import InputError
from extsum.io.sealed import digest
from extsum.io.syntax import imported_names, parse, statements, without_docstrings


def with_helpers(file: Path) -> list[Path]:
    """Return a file, and those in its folder that it imports directly or not."""
    found = [file]
    for path in found:
        package = path.relative_to(file.parent).parent.parts
        for node in statements(parse(path)):
            for name in imported_names(node, package):
                found += [helper for helper in _files_of(name, file.parent) if helper not in found]
    return found


def plugin_hash(file: Path) -> str:
    """It covers the helpers. Comments, docstrings and layout do not count."""
    return digest([ast.unparse(without_docstrings(path)) for path in with_helpers(file)], 16)


def function_hash(file: Path, name: str) -> str:
    """Like `plugin_hash`, but without the file's other functions that this one never names."""
    body = without_docstrings(file).body
    unnamed = [
        node
        for node in body
        if isinstance(node, ast.FunctionDef) and node.name != name and not node.decorator_list
    ]
    while True:
        kept = [node for node in body if node not in unnamed]
        words = set(re.findall(r"\w+", code := "\n".join(map(ast.unparse, kept))))
        if not words.isdisjoint(["globals", "vars", "eval", "exec", "modules"]):
            words |= {node.name for node in unnamed}  # it may build a function's name
        if not any(node.name in words for node in unnamed):
            helpers = (ast.unparse(without_docstrings(path)) for path in with_helpers(file)[1:])
            return digest([name, code, *helpers], 16)
        unnamed = [node for node in unnamed if node.name not in words]


def _files_of(module: str, folder: Path) -> Iterator[Path]:
    for part in filter(None, module.split(".")):
        candidates = (folder / part / "__init__.py", folder / f"{part}.py")
        yield from filter(Path.is_file, candidates)
        folder /= part


class _SourceOnly(SourceFileLoader):
    """Python trusts its compiled copy of a file if the size and the second are unchanged."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


class _HelperFinder:
    """Finds only the helpers that are in the job's key. Other files beside them shadow nothing."""

    def __init__(self) -> None:
        self.folders: dict[str, Path] = {}  # by a helper's top-level name

    def add(self, name: str, folder: Path) -> None:
        if name in self.folders:  # it may be another file's helper, or have been edited
            for module in [known for known in sys.modules if known.partition(".")[0] == name]:
                del sys.modules[module]
        elif name in sys.modules:  # as in a script, a module that is loaded already wins
            return
        self.folders[name] = folder

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if (folder := self.folders.get(name.partition(".")[0])) is None:
            return None
        spec = PathFinder.find_spec(name, path or [str(folder)])
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _SourceOnly(name, spec.loader.path)
        return spec


@cache
def _finder() -> _HelperFinder:
    sys.meta_path.insert(0, finder := _HelperFinder())
    return finder


_loaded: dict[tuple[Path, tuple[bytes, ...]], dict[str, object]] = {}
_pinned: dict[Path, dict[str, object]] = {}


def load_plugin(file: Path) -> dict[str, object]:
    """Return the names that a user's file defines. It runs once, unless it is edited."""
    if file.resolve() in _pinned:
        return _pinned[file.resolve()]
    files = with_helpers(file)
    version = (file.resolve(), tuple(path.read_bytes() for path in files))
    if version not in _loaded:
        for name in {path.relative_to(file.parent).parts[0] for path in files[1:]}:
            _finder().add(name.removesuffix(".py"), file.parent.resolve())
        _loaded[version] = run_path(str(file), run_name="extsum_plugin")
    return _loaded[version]


def pin_plugin(file: Path) -> None:
    """Load a file now, so that no later edit reaches this process."""
    _pinned[file.resolve()] = load_plugin(file)


def function_in(
    file: Path, name: str, options: Mapping[str, object] | None = None
) -> Callable[..., Any]:
    """Return a function of a user's file. `options` are its keyword arguments."""
    if not callable(function := load_plugin(file).get(name)):
        raise InputError(f"{file} defines no function {name!r}")
    return partial(function, **options) if options else function
