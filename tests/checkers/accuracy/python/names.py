"""Imports the modules of a release, and gives each public name with what it leads to."""

import ast
import contextlib
import functools
import importlib
import inspect
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import ModuleType
from typing import Any, ParamSpec, TypeVar

from stubs import declared, source_of


@dataclass
class Name:
    module: str
    within: str
    """Dotted, for a class inside a class."""
    value: Any

    @property
    def code(self) -> str:
        return f"{self.module}.{self.within}"


class StandIn(ModuleType):
    __path__ = []

    def __getattr__(self, name: str) -> type:
        if name.startswith("__"):
            raise AttributeError(name)
        return type(name, (), {"__module__": "_stand_in", "__init__": lambda *_, **__: None})


def is_public(dotted: str) -> bool:
    is_kept_aside = any(step.startswith("_") or step in ("tests", "conftest") for step in dotted.split("."))
    return not is_kept_aside and ".test.test_" not in dotted


def at_top(block: ast.AST) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(block):
        yield from at_top(node) if isinstance(node, ast.If | ast.Try | ast.ExceptHandler) else [node]


@functools.cache
def assigned_names(module: ModuleType) -> set[str]:
    with contextlib.suppress(OSError, TypeError, SyntaxError):
        statements = list(at_top(ast.parse(source_of(module))))
        simple = [node for node in statements if isinstance(node, ast.Assign | ast.AnnAssign)]
        names = (node for one in simple for node in ast.walk(one) if isinstance(node, ast.Name))
        aliases = [alias for node in statements if isinstance(node, ast.ImportFrom) for alias in node.names]
        passed_on = {alias.name for alias in aliases if alias.name == alias.asname}
        # What is assigned where an import fails only stands in for that.
        imported = {alias.asname or alias.name for alias in aliases}
        defined = {node.name for node in statements if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)}
        stored = {node.id for node in names if isinstance(node.ctx, ast.Store)}
        return passed_on | ((stored | defined) - imported)
    return set()


@functools.cache
def spelled_names(module: ModuleType) -> set[str]:
    """What its source imports or declares by name, for whichever reader."""
    with contextlib.suppress(OSError, TypeError, SyntaxError):
        statements = list(at_top(ast.parse(source_of(module))))
        aliases = (alias for node in statements if isinstance(node, ast.ImportFrom) for alias in node.names)
        classes = {node.name for node in statements if isinstance(node, ast.ClassDef)}
        return {alias.asname or alias.name for alias in aliases} | classes | assigned_names(module)
    return set()


def is_only_lazy(name: Name) -> bool:
    """pyright knows no type for what only a `__getattr__` gives."""
    module = sys.modules[name.module]
    return "__getattr__" in vars(module) and not spelled_names(module) & {"*", name.within.partition(".")[0]}


class Api:
    def __init__(self, modules: list[str]) -> None:
        self.own = set(modules)
        self.modules: list[str] = []
        self.names: list[Name] = []
        for name in filter(is_public, sorted(modules, key=lambda name: (name.count("."), name))):
            # A module may need an extra, or may be a script that exits.
            with contextlib.suppress(BaseException):
                module = self.imported(name)
                self.modules.append(name)
                self.names += self.exports(module)
        self.usual: dict[int, Name] = {}
        for name in sorted(self.names, key=is_only_lazy):
            unwrapped = inspect.getattr_static(name.value, "__wrapped__", None)
            if inspect.isclass(name.value) or inspect.isfunction(name.value) or inspect.isfunction(unwrapped):
                self.usual.setdefault(id(name.value), name)

    def imported(self, name: str) -> ModuleType:
        """A package that is not installed gets a stand-in, so that a module which needs an extra can be listed."""
        while True:
            try:
                return importlib.import_module(name)
            except ImportError as error:
                missing = error.name or getattr(error.__context__, "name", None)
                if not missing or missing in sys.modules or missing.partition(".")[0] in self.own:
                    raise
                sys.modules[missing] = StandIn(missing)

    def has_dependencies(self, module: str) -> bool:
        """False if it imports only with a stand-in, whose types pyright does not know."""
        values = list(vars(sys.modules[module]).values())
        return not any(type(one) is StandIn or (type(one) is type and one.__module__ == "_stand_in") for one in values)

    def other_ways(self) -> Iterator[tuple[Name, Name]]:
        """Each name that a public module has for something, offered or not, with the usual name of that."""
        first: dict[tuple[str, int], Name] = {}
        for name in self.names:
            yield name, self.usual.get(id(name.value)) or first.setdefault((name.within, id(name.value)), name)
        for module in self.modules:
            for name, value in declared(module).items():
                # A lazy object may fail when it is asked for its class.
                with contextlib.suppress(Exception):
                    yield Name(module, name, value), self.usual[id(self.as_declared(value))]

    def as_declared(self, value: Any) -> Any:
        """What the stub of its module has in its place."""
        is_named = (inspect.isclass(value) or inspect.isfunction(value)) and self.is_own(value)
        if not is_named or value.__module__ not in sys.modules:
            return value
        is_its_name = vars(sys.modules[value.__module__]).get(value.__name__) is value
        return declared(value.__module__)[value.__name__] if is_its_name else value

    def is_own(self, value: object) -> bool:
        return getattr(value, "__module__", None) in self.own

    def exports(self, module: ModuleType) -> Iterator[Name]:
        listed = vars(module).get("__all__")
        assigned = assigned_names(module) if listed is None else set()
        is_package = hasattr(module, "__path__")
        below = [sys.modules[one] for one in self.own if one.startswith(f"{module.__name__}.") and one in sys.modules]

        def is_offered(name: str, value: object) -> bool:
            home = getattr(value, "__module__", None)
            is_passed_on = is_package and self.is_own(value) and str(home).startswith(module.__name__)
            is_from_below = any(name in assigned_names(inner) and vars(inner).get(name) is value for inner in below)
            return name in assigned or is_from_below or (callable(value) and (home == module.__name__ or is_passed_on))

        names = declared(module.__name__)
        for name in listed or [name for name, value in list(names.items()) if is_offered(name, value)]:
            with contextlib.suppress(Exception):
                value = self.as_declared(names[name] if name in names else getattr(module, name))
                is_listed_module = listed is not None and f"{module.__name__}.{name}" not in sys.modules
                is_api = is_listed_module if inspect.ismodule(value) else not isinstance(value, TypeVar | ParamSpec)
                if (is_public(name) or listed) and is_api:
                    yield from self.with_nested(Name(module.__name__, name, value))

    def with_nested(self, outer: Name) -> Iterator[Name]:
        yield outer
        if inspect.isclass(outer.value) and self.is_own(outer.value):
            for name, value in list(vars(outer.value).items()):
                if inspect.isclass(value) and value.__qualname__ == f"{outer.value.__qualname__}.{name}":
                    inner = Name(outer.module, f"{outer.within}.{name}", value)
                    yield from self.with_nested(inner) if is_public(name) and name != "Config" else []
