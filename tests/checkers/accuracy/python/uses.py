"""Prints as JSON a small program for each way to use a release. It imports the release, and so runs its code.

python uses.py FOLDER MAIN MODULE...
"""

import ast
import contextlib
import enum
import inspect
import json
import re
import sys
import textwrap
import typing
import warnings
from collections.abc import Hashable
from inspect import Parameter
from typing import Any

from names import Api, Name, is_public
from printer import Printer

CALLED = {"__call__", "__enter__", "__exit__", "__aenter__", "__aexit__", "__iter__", "__len__", "__getitem__"}
STARS = {Parameter.VAR_POSITIONAL: "*", Parameter.VAR_KEYWORD: "**"}


def some(spelled: str) -> str:
    return "ANY" if spelled == "Any" else f"cast({spelled!r}, ANY)"


def set_on_instances(cls: type) -> set[str]:
    with contextlib.suppress(OSError, TypeError, SyntaxError):
        sources = [inspect.getsource(one) for one in vars(cls).values() if inspect.isfunction(one)]
        nodes = (node for source in sources for node in ast.walk(ast.parse(textwrap.dedent(source))))
        targets = (node for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store))
        return {node.attr for node in targets if getattr(node.value, "id", None) == "self"}
    return set()


class Uses:
    def __init__(self, api: Api, main: str) -> None:
        self.api, self.main, self.printer = api, main, Printer(api)
        self.all: list[dict[str, Any]] = []
        for module in api.modules:
            self.add([self.path(module)], "name", f"«{module}»", runs=True)
        for name in api.names:
            code, paths = f"«{name.module}».{name.within}", [self.path(name.code)]
            self.add(paths, "name", code, runs=True)
            if api.usual.get(id(name.value), name) is name:
                with contextlib.suppress(Exception):
                    self.use(name, code, paths)

    def path(self, dotted: str) -> str:
        return "" if dotted == self.main else dotted.removeprefix(f"{self.main}.")

    def add(self, paths: list[str], kind: str, code: str, runs: bool = False) -> None:
        imports = "".join(f"import {module}\n" for module in sorted(set(re.findall("«(.*?)»", code))))
        code = imports + re.sub("[«»]", "", code)
        self.all.append({"paths": paths, "kind": kind, "code": code, "declared": [], "runs": runs})

    def use(self, name: Name, code: str, paths: list[str]) -> None:
        value = name.value
        if typing.get_origin(value) or type(value).__name__ == "TypeAliasType":
            for arm in self.printer.arms(value, name.module):
                self.add(paths, "value", f"_: {code} = {some(arm)}")
            self.read(paths, some(code), value, name.module)
        elif inspect.isclass(value) and self.api.is_own(value):
            self.keys(value, code, paths) if hasattr(value, "__required_keys__") else self.cls(value, code, paths)
        elif inspect.isroutine(value):
            self.call(paths, code, value)
        else:
            declared = vars(sys.modules[name.module]).get("__annotations__", {})
            self.read(paths, code, declared.get(name.within, type(value)), name.module)
            if self.api.is_own(type(value)) and id(type(value)) not in self.api.usual:
                self.members(type(value), code, [], None)

    def read(self, paths: list[str], code: str, written: Any, module: str, wrapper: str = "{}") -> None:
        spelled = self.printer.whole(written, module)
        if spelled != "Any":
            self.add(paths, "value", f"_: {wrapper.format(spelled)!r} = {code}")

    def keys(self, cls: Any, code: str, paths: list[str]) -> None:
        written = cls.__annotations__
        is_required = {
            key: "NotRequired" not in str(ty) and key in cls.__required_keys__ for key, ty in written.items()
        }
        least = {key: "ANY" for key, ty in written.items() if is_required[key] or re.search(r"\bRequired", str(ty))}

        def literal(entries: dict[str, str]) -> str:
            return f"_: {code} = {{{', '.join(f'{key!r}: {value}' for key, value in entries.items())}}}"

        self.add(paths, "whole", literal(least))
        for key, ty in written.items():
            inside = [f"{path}.{key}" for path in paths]
            self.add(inside, "member", f"{some(code)}.get({key!r})\n{literal({**least, key: 'ANY'})}")
            self.read(inside, f"{some(code)}[{key!r}]", ty, cls.__module__) if key in least else None
            for arm in self.printer.arms(ty, cls.__module__):
                self.add(inside, "value", literal({**least, key: some(arm)}))

    def cls(self, cls: Any, code: str, paths: list[str]) -> None:
        value = some(code)
        self.members(cls, value, paths, code)
        if issubclass(cls, enum.Enum):
            return
        is_record = inspect.isfunction(cls.__init__) and cls.__init__.__code__.co_filename.startswith("<")
        fields = paths if is_record or not self.api.is_own(cls.__init__) else []
        owner = next(base for base in cls.__mro__ if "__init__" in vars(base))
        constructor = [f"{path}.__init__" for path in self.paths_of(owner, paths)]
        owed = "".join(f"\n    {name} = ANY" for name in sorted(getattr(cls, "__abstractmethods__", [])))
        self.add(paths, "whole", f"class Own({code}):\n    def __init__(self): ...{owed}\nOwn()")
        self.call(constructor + fields, code, cls)
        for base in cls.__mro__[1:-1]:
            self.read(paths, value, base, cls.__module__)
        if issubclass(cls, Hashable):
            self.add(paths, "whole", f"{{{value}}}")
        if any("__lt__" in vars(base) for base in cls.__mro__[:-1]):
            self.add(paths, "whole", f"{value} < {value}")
        if issubclass(cls, tuple) and hasattr(cls, "_fields"):
            self.add(paths, "whole", f"[{', '.join(f'_{field}' for field in cls._fields)}] = {value}")  # type: ignore

    def paths_of(self, owner: type, paths: list[str]) -> list[str]:
        """sdkdrift tells of a member where it is declared, if that is public."""
        usual = self.api.usual.get(id(owner))
        return list(dict.fromkeys([*paths, self.path(usual.code) if usual else f"~{owner.__name__}"]))

    def members(self, cls: type, value: str, paths: list[str], code: str | None) -> None:
        seen = {"model_config", "model_fields", "model_computed_fields", "Config"}
        for owner in filter(self.api.is_own, cls.__mro__):
            annotations = vars(owner).get("__annotations__", {})
            for name in sorted({*vars(owner), *annotations, *set_on_instances(owner)} - seen):
                seen.add(name)
                if not (is_public(name) or name in CALLED) or not name.isidentifier():
                    continue
                member, inside = vars(owner).get(name), [f"{path}.{name}" for path in self.paths_of(owner, paths)]
                is_static = isinstance(member, classmethod | staticmethod | enum.Enum) and code is not None
                access = f"{code if is_static else value}.{name}"
                self.add(inside, "member", access)
                if code and name in vars(owner) and (inspect.isroutine(member) or name.isupper()):
                    self.add(inside, "member", f"{code}.{name}", runs=True)
                getter = getattr(member, "fget", None) or getattr(member, "func", None)
                if inspect.isfunction(getter):
                    self.read(inside, access, getter.__annotations__.get("return", Any), owner.__module__)
                elif inspect.isfunction(member) or isinstance(member, classmethod | staticmethod):
                    function = getattr(member, "__func__", member)
                    self.call(inside, access, function, skipped=int(not isinstance(member, staticmethod)))
                elif name in annotations:
                    self.read(inside, access, annotations[name], owner.__module__)

    def call(self, paths: list[str], callee: str, function: Any, skipped: int = 0) -> None:
        overloads = typing.get_overloads(function) if inspect.isfunction(function) else []
        for overload in overloads or [function]:
            with contextlib.suppress(ValueError, TypeError):
                self.signature(paths, callee, overload, skipped)

    def signature(self, paths: list[str], callee: str, function: Any, skipped: int) -> None:
        module, signature = function.__module__, inspect.signature(function)
        parameters = list(signature.parameters.values())[skipped:]
        typed = {one.name: some(self.printer.whole(one.annotation, module)) for one in parameters}
        least = [one for one in parameters if one.default is one.empty and one.kind not in STARS]

        def called(by_position: list[Parameter], by_name: list[Parameter], values: dict[str, str]) -> str:
            needed = [one for one in least if one not in by_position and one not in by_name]
            first = by_position + [one for one in needed if one.kind is one.POSITIONAL_ONLY]
            named = by_name + [one for one in needed if one not in first]
            words = [values.get(one.name, "ANY") for one in first]
            return f"{callee}({', '.join(words + [f'{one.name}=' + values.get(one.name, 'ANY') for one in named])})"

        positional = [one for one in parameters if one.kind in (one.POSITIONAL_ONLY, one.POSITIONAL_OR_KEYWORD)]
        usual = called([one for one in positional if one in least], [], typed)
        self.add(paths, "whole", usual)
        if not inspect.isclass(function):
            wrapper = "Awaitable[{}]" if inspect.iscoroutinefunction(function) else "{}"
            self.read(paths, usual, signature.return_annotation, module, wrapper)
        for at, one in enumerate(parameters):
            inside = [f"{path}.{STARS.get(one.kind, '')}{one.name}" for path in paths]
            is_named = one.kind not in (one.POSITIONAL_ONLY, one.VAR_POSITIONAL)
            if one.name.startswith("_") and is_named:
                continue
            if one in positional:
                self.add(inside, "value", called(parameters[: at + 1], [], typed))
            if is_named and one.kind not in STARS:
                self.add(inside, "member", called([], [one], {}))
            for arm in self.printer.arms(one.annotation, module):
                ways = ([], [one]) if is_named else ([*positional[:at], one], [])
                self.add(inside, "value", called(*ways, {one.name: some(arm)}))


def main() -> None:
    folder, package, *modules = sys.argv[1:]
    sys.path.insert(0, folder)
    warnings.simplefilter("ignore")
    with contextlib.redirect_stdout(sys.stderr):
        api = Api(modules)
        uses = Uses(api, package)
    usual = [[uses.path(name.code), uses.path(api.usual.get(id(name.value), name).code)] for name in api.names]
    json.dump({"uses": uses.all, "usualPaths": usual}, sys.stdout)


if __name__ == "__main__":
    main()
