"""Imports a file of derivations and builds its plans. This runs users' code, so it runs on a worker."""

from __future__ import annotations

import ast
import importlib
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import TypeVar

from verify.core.results import Problem
from verify.derive.language import domains
from verify.derive.language.declarations import Declaration
from verify.derive.language.places import Misuse, Place, users_code
from verify.derive.plans import Derivation, Key
from verify.engine.limits import Abandoned, guarded

T = TypeVar("T")

_PACKAGE = "verify_derivations"  # the name that any folder of derivations is imported by


@dataclass(frozen=True, slots=True)
class Loaded:
    selected: tuple[Key, ...] = ()
    derivations: tuple[Derivation, ...] = ()  # those selected and those that they lean on, which come first
    problems: tuple[Problem, ...] = ()
    files: tuple[str, ...] = ()


def load(task: tuple[str, str | None, float]) -> Loaded:
    """The task is a file's path, a keyword to select by, and the seconds that each function may take."""
    from verify.derive.planning.builder import Builder

    given, keyword, timeout = task
    path = os.path.abspath(given)
    builder, selected, files = Builder(), [], [path]
    mistakes: list[Misuse] = []
    with _folder_as_package(path, files):
        for declaration in _attempt(mistakes, Place(path, 1), timeout, _declarations, path) or ():
            place, words = declaration.place, f"{Path(path).stem} {declaration.name} {declaration.title}"
            if (keyword or "").casefold() in words.casefold():
                built = _attempt(mistakes, place, timeout, builder.build, declaration, place)
                selected += [declaration.key] if built else []
    problems = _problems(mistakes, given)
    derivations = tuple(built.derivation for built in builder.built.values())
    return Loaded(tuple(selected), derivations, tuple(dict.fromkeys(problems)), tuple(dict.fromkeys(files)))


def list_derivations(given: str, timeout: float) -> tuple[list[tuple[str, int]], list[Problem]]:
    """Each declaration's name and line. The file is imported in this process, and nothing is built."""
    path = os.path.abspath(given)
    mistakes: list[Misuse] = []
    with _folder_as_package(path, []):
        declarations = _attempt(mistakes, Place(path, 1), timeout, _declarations, path) or []
    return [(each.key[1], each.place.line) for each in declarations], _problems(mistakes, given)


def _problems(mistakes: list[Misuse], given: str) -> list[Problem]:
    return [Problem(shown(m.place.path, given), m.place.line, str(m), fatal=True) for m in mistakes]


def shown(path: str, given: str) -> str:
    """`path` as the user would write it, who wrote `given` for a file in the same folder."""
    folder, name = os.path.split(path)
    return (
        os.path.join(os.path.dirname(given), name)
        if folder == os.path.dirname(os.path.abspath(given))
        else path
    )


def _attempt(
    mistakes: list[Misuse], place: Place, timeout: float, function: Callable[..., T], *arguments: object
) -> T | None:
    def call() -> T | None:
        try:
            return function(*arguments)
        except Misuse as mistake:
            mistakes.append(mistake)
            return None

    try:
        return guarded(timeout, call)
    except Abandoned as abandoned:
        mistakes.append(Misuse(f"the code here did not finish: {abandoned}", place))
        return None


@contextmanager
def _folder_as_package(path: str, files: list[str]) -> Iterator[None]:
    """Make the folder of `path` importable. On exit, forget its modules and add their files to `files`."""
    folder = os.path.dirname(path)
    before, wrote_bytecode = set(sys.modules), sys.dont_write_bytecode
    package = sys.modules[_PACKAGE] = ModuleType(_PACKAGE)
    package.__path__ = [folder]
    sys.path.append(folder)
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.dont_write_bytecode = wrote_bytecode
        sys.path.remove(folder)
        for name in sorted(set(sys.modules) - before):
            file = getattr(sys.modules[name], "__file__", None) or ""
            if name.partition(".")[0] == _PACKAGE or (file and _is_users(name, file)):
                if file:
                    files.append(file)
                del sys.modules[name]


def _is_users(name: str, file: str) -> bool:
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(Path(file).parts)
    return not is_installed and name.partition(".")[0] not in {"verify", *sys.stdlib_module_names}


def _refuse_hidden_domains(tree: ast.Module, names: dict[str, object], path: str) -> None:
    """Raise Misuse if an annotation names SymPy's `Integer`, `Matrix` or `Function`, not the domain."""
    declared = [part for part in tree.body if isinstance(part, ast.FunctionDef) and part.decorator_list]
    annotations = [p.annotation for function in declared for p in function.args.args if p.annotation]
    for name in [part for each in annotations for part in ast.walk(each) if isinstance(part, ast.Name)]:
        is_sympys = getattr(names.get(name.id), "__module__", "").startswith("sympy.")
        if is_sympys and hasattr(domains, name.id):
            advice = "import it from `verify.derive`, after SymPy's names"
            raise Misuse(f"SymPy's `{name.id}` hides the domain: {advice}", Place(path, name.lineno))


def _declarations(path: str) -> list[Declaration]:
    try:
        source = Path(path).read_bytes()
    except OSError as error:
        raise Misuse(f"cannot be read: {error.strerror}", Place(path, 1)) from None
    loader = SourceFileLoader(f"{_PACKAGE}.{Path(path).stem.replace('.', '_')}", path)
    module = sys.modules[loader.name] = module_from_spec(spec_from_loader(loader.name, loader))  # type: ignore[arg-type]
    with users_code(Place(path, 1)):
        tree = ast.parse(source, path)
        try:
            exec(compile(tree, path, "exec", dont_inherit=True), vars(module))
        finally:
            # A hidden domain explains whatever else went wrong.
            _refuse_hidden_domains(tree, vars(module), path)
    seen: set[str] = set()
    for statement in tree.body:
        if isinstance(statement, ast.FunctionDef) and statement.decorator_list:
            if statement.name in seen:
                raise Misuse(
                    f"`{statement.name}` is defined twice, which hides the first",
                    Place(path, statement.lineno),
                )
            seen.add(statement.name)
    found = {value.key: value for value in vars(module).values() if isinstance(value, Declaration)}
    return sorted(
        (found[key] for key in found if key[0] == path), key=lambda declaration: declaration.place.line
    )
