"""Prints as JSON a small program for each way to use a release. It imports the release, and so runs its code.

python uses.py FOLDER MAIN MODULE... < FOCUS

FOCUS is a list of paths in JSON. An empty one asks for all.
"""

import ast
import contextlib
import enum
import inspect
import json
import sys
import textwrap
import typing
import warnings
from collections.abc import Hashable
from typing import Any

from calls import Calls
from programs import is_dict, literal, required_keys, some

from names import Api, Name, is_public
from stubs import declared, stub_of

OPERATORS = "call enter exit aenter aexit await iter aiter next anext len contains getitem setitem delitem add sub or"
CALLED = {f"__{name}__" for name in OPERATORS.split()}


def set_on_instances(cls: type) -> dict[str, str | None]:
    """Each with its annotation, if it has one."""
    with contextlib.suppress(OSError, TypeError, SyntaxError):
        sources = [inspect.getsource(one) for one in vars(cls).values() if inspect.isfunction(one)]
        nodes = [node for source in sources for node in ast.walk(ast.parse(textwrap.dedent(source)))]
        stated = {
            ast.unparse(one.target): ast.unparse(one.annotation) for one in nodes if isinstance(one, ast.AnnAssign)
        }
        targets = (node for node in nodes if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store))
        return {one.attr: stated.get(ast.unparse(one)) for one in targets if getattr(one.value, "id", None) == "self"}
    return {}


def is_frozen(cls: type) -> bool:
    return cls.__setattr__ is not object.__setattr__ or issubclass(cls, tuple)


def is_owed(method: object, owner: type) -> bool:
    return getattr(method, "__isabstractmethod__", False) or getattr(owner, "_is_protocol", False)


def owed_member(cls: type, name: str) -> str:
    if isinstance(inspect.getattr_static(cls, name), property):
        return (
            f"\n    @property\n    def {name}(self) -> Any: ...\n    @{name}.setter\n    def {name}(self, value): ..."
        )
    return f"\n    {name} = ANY"


class Uses(Calls):
    def __init__(self, api: Api, main: str, focus: list[str]) -> None:
        super().__init__(api, main, focus)
        self.opened: set[type] = set()
        for module in api.modules:
            self.add([self.path(module)], "name", f"«{module}»", runs=True)
            self.add([self.path(module)], "name", f"«{module}»")
        for name in api.names:
            code, paths = f"«{name.module}».{name.within}", [self.path(name.code)]
            # A name that only a stub has, or whose module needs an extra, does not run and still type-checks.
            head = name.within.partition(".")[0]
            for runs in {hasattr(sys.modules[name.module], head), False}:
                self.add(paths, "name", f"from {name.module} import {head}\n{name.within}", runs)
            if api.usual.get(id(name.value), name) is name:
                with contextlib.suppress(Exception):
                    self.use(name, code, paths)

    def use(self, name: Name, code: str, paths: list[str]) -> None:
        value = name.value
        annotations = declared(name.module).get("__annotations__", {})
        stated = f"{type(value).__name__} {annotations.get(name.within)}"
        if typing.get_origin(value) or "TypeAlias" in stated:
            for arm in self.values(value, name.module):
                self.add(paths, "value", f"_: {code} = {some(arm)}")
            self.read(paths, some(code), value, name.module)
        elif inspect.isclass(value) and self.api.is_own(value):
            self.keys(value, code, paths) if is_dict(value) else self.cls(value, code, paths)
        elif inspect.isroutine(value):
            self.call(paths, code, value)
            self.through_decorators(paths, code, value)
        else:
            self.read(paths, code, annotations.get(name.within, type(value)), name.module)
            if self.api.is_own(type(value)) and id(type(value)) not in self.api.usual:
                self.members(type(value), code, [], None)

    def read(self, paths: list[str], code: str, written: Any, module: str, wrapper: str = "{}") -> None:
        super().read(paths, code, written, module, wrapper)
        for value, cls in self.printer.private_parts(code if wrapper == "{}" else f"awaited({code})", written, module):
            if is_dict(cls):
                if cls not in self.opened:
                    self.opened.add(cls)
                    self.read_keys(cls, value, self.paths_of(cls, paths))
                continue
            # Programs know a private class by its members, so each place that gives one must keep those.
            for name in filter(is_public, {*dir(cls), *getattr(cls, "__annotations__", [])}):
                self.add(paths, "value", f"{value}.{name}")
            if cls not in self.opened:
                self.opened.add(cls)
                self.members(cls, value, self.paths_of(cls, paths), None)
                self.abilities(cls, value, [f"~{cls.__name__}"])

    def keys(self, cls: Any, code: str, paths: list[str]) -> None:
        least = required_keys(cls)
        for key in cls.__annotations__:
            inside = [f"{path}.{key}" for path in paths]
            self.add(inside, "member", f"{some(code)}.get({key!r})\n_: {code} = {literal({**least, key: 'ANY'})}")
        for steps, value in self.literals(cls):
            kind = "value" if steps.count(".") == 1 else "whole"
            self.add([path + steps for path in paths], kind, f"_: {code} = {value}")
        self.read_keys(cls, some(code), paths)

    def read_keys(self, cls: Any, value: str, paths: list[str]) -> None:
        for key, ty in cls.__annotations__.items():
            inside = [f"{path}.{key}" for path in paths]
            if key in required_keys(cls):
                self.add(inside, "value", f"{value}[{key!r}]")
            self.read(inside, f"(held[{key!r}] if {key!r} in (held := {value}) else fail())", ty, cls.__module__)

    def cls(self, cls: Any, code: str, paths: list[str]) -> None:
        value = some(code)
        self.members(cls, value, paths, code)
        if variables := getattr(cls, "__parameters__", None):
            self.add(paths, "whole", f"_: {code}[{', '.join('Any' for _ in variables)}]")
        if issubclass(cls, enum.Enum):
            return
        is_record = inspect.isfunction(cls.__init__) and cls.__init__.__code__.co_filename.startswith("<")
        # sdkdrift tells of a field where it is declared.
        declaring = [path for base in cls.__mro__ if self.api.is_own(base) for path in self.paths_of(base, paths)]
        fields = list(dict.fromkeys(declaring)) if is_record or not self.api.is_own(cls.__init__) else []
        owner = next(base for base in cls.__mro__ if "__init__" in vars(base))
        constructor = [f"{path}.__init__" for path in self.paths_of(owner, paths)]
        abstract = sorted(getattr(cls, "__abstractmethods__", []))
        owed = "".join(owed_member(cls, name) for name in abstract)
        self.add(
            paths, "whole", f"assert set(getattr({code}, '__abstractmethods__', [])) <= set({abstract})", runs=True
        )
        self.add(
            paths,
            "whole",
            f"class Own({code}):\n    def __init__(self): ...{owed}\nOwn()  # final: {hasattr(cls, '__final__')}",
        )
        if getattr(cls, "_is_protocol", False):
            names = {name for base in cls.__mro__[:-1] for name in [*vars(base), *getattr(base, "__annotations__", [])]}
            had = "".join(f"\n    {name}: Any" for name in sorted(names) if is_public(name) or name in CALLED)
            self.add(paths, "whole", f"class Own:\n    ...{had}\n_: {code} = Own()")
        self.call(constructor + fields, code, cls)
        if not self.api.is_own(cls.__init__):
            for arguments in ("", "ANY"):
                self.add([f"{path}.__init__" for path in paths], "whole", f"_ = {code}({arguments})")
        for base in cls.__mro__[1:-1]:
            self.read(paths, value, base, cls.__module__)
            if base.__module__ != "typing" and self.printer.head(base) != "Any":
                self.add(paths, "whole", f"assert issubclass({code}, {self.printer.head(base)})", runs=True)
        self.abilities(cls, value, paths)

    def abilities(self, cls: type, value: str, paths: list[str]) -> None:
        if issubclass(cls, Hashable):
            self.add(paths, "whole", f"{{{value}}}")
        if any("__lt__" in vars(base) for base in cls.__mro__[:-1]):
            self.add(paths, "whole", f"{value} < {value}")
        if issubclass(cls, tuple) and hasattr(cls, "_fields"):
            self.add(paths, "whole", f"[{', '.join(f'_{field}' for field in cls._fields)}] = {value}")  # type: ignore

    def paths_of(self, owner: type, paths: list[str]) -> list[str]:
        """sdkdrift tells of a member where it is declared, if that is public."""
        usual = self.api.usual.get(id(owner))
        named = self.path(usual.code) if usual else f"~{owner.__name__}"
        return list(dict.fromkeys([*paths, named, f"@{owner.__module__}.{owner.__name__}"]))

    def members(self, cls: type, value: str, paths: list[str], code: str | None) -> None:
        seen = {"model_config", "model_fields", "model_computed_fields", "Config"}
        for owner in filter(self.api.is_own, cls.__mro__):
            annotations = set_on_instances(owner) | vars(owner).get("__annotations__", {})
            for name in sorted({*vars(owner), *annotations} - seen):
                seen.add(name)
                if not (is_public(name) or name in CALLED) or not name.isidentifier():
                    continue
                member, inside = vars(owner).get(name), [f"{path}.{name}" for path in self.paths_of(owner, paths)]
                is_static = isinstance(member, classmethod | staticmethod | enum.Enum) and code is not None
                access = f"{code if is_static else value}.{name}"
                self.add(inside, "member", access)
                # A stub may list what the code has lost, and a metaclass or decorator may seem to give any name.
                is_exact = stub_of(sys.modules[owner.__module__]).exists() or issubclass(cls, enum.Enum)
                if code and name in vars(owner):
                    self.add(inside, "member" if is_exact else "value", f"{code}.{name}", runs=True)
                getter = getattr(member, "fget", None) or getattr(member, "func", None)
                is_settable = getattr(member, "fset", None) or (name in annotations and not getter)
                if is_settable:
                    self.add(inside, "value", f"{access} = ANY  # {type(member).__name__}, frozen: {is_frozen(cls)}")
                if code and isinstance(member, property):
                    self.add(inside, "value", f"assert not callable({code}.{name})", runs=True)
                if inspect.isfunction(getter):
                    self.read(inside, access, getter.__annotations__.get("return", Any), getter.__module__)
                elif inspect.isfunction(member) or isinstance(member, classmethod | staticmethod):
                    function = getattr(member, "__func__", member)
                    self.call(inside, access, function, skipped=int(not isinstance(member, staticmethod)))
                    if code:
                        self.through_decorators(inside, f"{code}.{name}", getattr(cls, name))
                    if code and is_owed(member, owner) and not is_static:
                        self.implementation(inside, code, member)
                elif annotations.get(name) or type(member) in (str, int, float, bool):
                    self.read(inside, access, annotations.get(name) or type(member), owner.__module__)


def main() -> None:
    folder, package, *modules = sys.argv[1:]
    focus = json.load(sys.stdin)
    sys.path.insert(0, folder)
    warnings.simplefilter("ignore")
    with contextlib.redirect_stdout(sys.stderr):
        api = Api(modules)
        uses = Uses(api, package, focus)
    usual = [[uses.path(name.code), uses.path(usual.code)] for name, usual in api.other_ways()]
    # Among several packages, sdkdrift may take another for the main one, or the only one within it.
    tops = [
        uses.path(module) for module in modules if module.count(".") <= 1 or module.rpartition(".")[0] not in modules
    ]
    shorter = [[path.removeprefix(f"{top}."), to] for path, to in usual for top in tops if path.startswith(f"{top}.")]
    whole = set(filter(api.has_dependencies, api.modules))
    unimported = [name.replace(".", "/") for name in modules if is_public(name) and name not in whole]
    failing = [name for name in modules if is_public(name) and name not in api.modules]
    found = {"uses": uses.all, "usualPaths": shorter + usual, "unimported": unimported, "failing": failing}
    json.dump(found, sys.stdout)


if __name__ == "__main__":
    main()
