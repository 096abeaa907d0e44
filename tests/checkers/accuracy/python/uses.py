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
from stubs import declared, stub_of

OPERATORS = "call enter exit aenter aexit await iter aiter next anext len contains getitem setitem delitem add sub or"
CALLED = {f"__{name}__" for name in OPERATORS.split()}
STARS = {Parameter.VAR_POSITIONAL: "*", Parameter.VAR_KEYWORD: "**"}


def some(spelled: str) -> str:
    return "ANY" if spelled == "Any" else f"cast({spelled!r}, ANY)"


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


class Uses:
    def __init__(self, api: Api, main: str) -> None:
        self.api, self.main, self.printer, self.widest = api, main, Printer(api), Printer(api, "object")
        self.all: list[dict[str, Any]] = []
        self.opened: set[type] = set()
        for module in api.modules:
            self.add([self.path(module)], "name", f"«{module}»", runs=True)
        for name in api.names:
            code, paths = f"«{name.module}».{name.within}", [self.path(name.code)]
            # A name that only a stub has, or whose module needs an extra, does not run and still type-checks.
            head = name.within.partition(".")[0]
            for runs in {hasattr(sys.modules[name.module], head), False}:
                self.add(paths, "name", f"from {name.module} import {head}\n{name.within}", runs)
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
        annotations = declared(name.module).get("__annotations__", {})
        stated = f"{type(value).__name__} {annotations.get(name.within)}"
        if typing.get_origin(value) or "TypeAlias" in stated:
            for arm in self.values(value, name.module):
                self.add(paths, "value", f"_: {code} = {some(arm)}")
            self.read(paths, some(code), value, name.module)
        elif inspect.isclass(value) and self.api.is_own(value):
            self.keys(value, code, paths) if hasattr(value, "__required_keys__") else self.cls(value, code, paths)
        elif inspect.isroutine(value):
            self.call(paths, code, value)
        else:
            self.read(paths, code, annotations.get(name.within, type(value)), name.module)
            if self.api.is_own(type(value)) and id(type(value)) not in self.api.usual:
                self.members(type(value), code, [], None)

    def values(self, written: Any, module: str) -> list[str]:
        """The types of what programs may give."""
        return list(dict.fromkeys(self.printer.arms(written, module) + self.widest.arms(written, module)))

    def read(self, paths: list[str], code: str, written: Any, module: str, wrapper: str = "{}") -> None:
        spelled = self.printer.whole(written, module)
        if spelled != "Any":
            self.add(paths, "whole" if "Callable[" in spelled else "value", f"_: {wrapper.format(spelled)!r} = {code}")
        for value, cls in self.printer.private_parts(code if wrapper == "{}" else f"awaited({code})", written, module):
            # Programs know a private class by its members, so each place that gives one must keep those.
            for name in filter(is_public, {*dir(cls), *getattr(cls, "__annotations__", [])}):
                self.add(paths, "value", f"{value}.{name}")
            if cls not in self.opened:
                self.opened.add(cls)
                self.members(cls, value, paths, None)
                self.abilities(cls, value, [f"~{cls.__name__}"])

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
            for arm in self.values(ty, cls.__module__):
                self.add(inside, "value", literal({**least, key: some(arm)}))

    def cls(self, cls: Any, code: str, paths: list[str]) -> None:
        value = some(code)
        self.members(cls, value, paths, code)
        if variables := getattr(cls, "__parameters__", None):
            self.add(paths, "whole", f"_: {code}[{', '.join('Any' for _ in variables)}]")
        if issubclass(cls, enum.Enum):
            return
        is_record = inspect.isfunction(cls.__init__) and cls.__init__.__code__.co_filename.startswith("<")
        fields = paths if is_record or not self.api.is_own(cls.__init__) else []
        owner = next(base for base in cls.__mro__ if "__init__" in vars(base))
        constructor = [f"{path}.__init__" for path in self.paths_of(owner, paths)]
        owed = "".join(owed_member(cls, name) for name in sorted(getattr(cls, "__abstractmethods__", [])))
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
        return list(dict.fromkeys([*paths, self.path(usual.code) if usual else f"~{owner.__name__}"]))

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
                # A stub may list what the code has lost.
                if code and name in vars(owner) and stub_of(sys.modules[owner.__module__]).exists():
                    self.add(inside, "member", f"{code}.{name}", runs=True)
                getter = getattr(member, "fget", None) or getattr(member, "func", None)
                is_settable = getattr(member, "fset", None) or (name in annotations and not getter)
                if is_settable:
                    self.add(inside, "value", f"{access} = ANY  # {type(member).__name__}, frozen: {is_frozen(cls)}")
                if inspect.isfunction(getter):
                    self.read(inside, access, getter.__annotations__.get("return", Any), getter.__module__)
                elif inspect.isfunction(member) or isinstance(member, classmethod | staticmethod):
                    function = getattr(member, "__func__", member)
                    self.call(inside, access, function, skipped=int(not isinstance(member, staticmethod)))
                    if code and is_owed(member, owner) and not is_static:
                        self.implementation(inside, code, member)
                elif annotations.get(name) or type(member) in (str, int, float, bool):
                    self.read(inside, access, annotations.get(name) or type(member), owner.__module__)

    def implementation(self, paths: list[str], code: str, method: Any) -> None:
        """A subclass that overrides a method with the types that it has."""
        signature, module = inspect.signature(method), method.__module__

        def spelled(one: Parameter) -> Parameter:
            default = one.empty if one.default is one.empty else 0
            return one.replace(annotation=self.printer.whole(one.annotation, module), default=default)

        returns = self.printer.whole(signature.return_annotation, module)
        header = signature.replace(
            parameters=list(map(spelled, signature.parameters.values())), return_annotation=returns
        )
        word = "async def" if inspect.iscoroutinefunction(method) else "def"
        self.add(
            paths, "value", f"class Own({code}):\n    {word} {method.__name__}{header}: ...".replace(" = 0", " = ANY")
        )

    def call(self, paths: list[str], callee: str, function: Any, skipped: int = 0) -> None:
        overloads = typing.get_overloads(function) if inspect.isfunction(function) else []
        if inspect.isclass(function) and inspect.isfunction(function.__init__):
            overloads = typing.get_overloads(function.__init__)
            # A metaclass may hide it, and a package may give its classes another module than their code has.
            if overloads or (self.api.is_own(function.__init__) and "__signature__" not in dir(function)):
                # This way a type checker reads the constructor even of a class that is abstract or has a `__new__`.
                self.call(paths, f"{some(callee)}.__init__", function.__init__, skipped=1)
                function, skipped = function.__init__, 1
        for overload in overloads or [function]:
            with contextlib.suppress(ValueError, TypeError):
                self.signature(paths, callee, overload, skipped, is_overload=bool(overloads))

    def signature(self, paths: list[str], callee: str, function: Any, skipped: int, is_overload: bool) -> None:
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
        self.add(paths, "whole", f"_ = {usual}")
        if not inspect.iscoroutinefunction(function):
            self.add(paths, "value", called([one for one in positional if one in least], [], {}))
        if not inspect.isclass(function) and function.__name__ != "__init__":
            wrapper = "Awaitable[{}]" if inspect.iscoroutinefunction(function) else "{}"
            # Unless they decide the result, the arguments have no types, so that none can fail in its place.
            is_generic = isinstance(self.printer.resolved(signature.return_annotation, module), typing.TypeVar)
            call = usual if is_overload or is_generic else called([one for one in positional if one in least], [], {})
            self.read(paths, call, signature.return_annotation, module, wrapper)
            # A flag may now pick another overload.
            for flag in (one for one in parameters if "'bool'" in typed[one.name] and one not in least):
                self.read(paths, called([], [flag], typed), signature.return_annotation, module, wrapper)
        for at, one in enumerate(parameters):
            inside = [f"{path}.{STARS.get(one.kind, '')}{one.name}" for path in paths]
            is_named = one.kind not in (one.POSITIONAL_ONLY, one.VAR_POSITIONAL)
            if one in positional:
                self.add(inside, "value", f"_ = {called(parameters[: at + 1], [], typed)}")
            if one.kind is one.VAR_POSITIONAL:
                self.add(inside, "value", f"_ = {called([*positional, one, one], [], typed)}")
            if one.name.startswith("_") and is_named and one.default is not one.empty:
                continue
            if is_named and one.kind not in STARS:
                self.add(inside, "member", f"_ = {called([], [one], {})}")
            for arm in self.values(one.annotation, module):
                ways = ([], [one]) if is_named else ([*positional[:at], one], [])
                self.add(inside, "value", f"_ = {called(*ways, {one.name: some(arm)})}")


def main() -> None:
    folder, package, *modules = sys.argv[1:]
    sys.path.insert(0, folder)
    warnings.simplefilter("ignore")
    with contextlib.redirect_stdout(sys.stderr):
        api = Api(modules)
        uses = Uses(api, package)
    usual = [[uses.path(name.code), uses.path(usual.code)] for name, usual in api.other_ways()]
    # Among several packages, sdkdrift may take another for the main one, or the only one within it.
    tops = [
        uses.path(module) for module in modules if module.count(".") <= 1 or module.rpartition(".")[0] not in modules
    ]
    shorter = [[path.removeprefix(f"{top}."), to] for path, to in usual for top in tops if path.startswith(f"{top}.")]
    unimported = [name.replace(".", "/") for name in modules if is_public(name) and name not in api.modules]
    json.dump({"uses": uses.all, "usualPaths": shorter + usual, "unimported": unimported}, sys.stdout)


if __name__ == "__main__":
    main()
