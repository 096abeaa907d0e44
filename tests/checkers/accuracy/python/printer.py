"""Takes an annotation of the old release, and writes it as a program would. What cannot be spelled is `Any`."""

import ast
import builtins
import collections.abc
import contextlib
import enum
import functools
import inspect
import sys
import types
import typing
from typing import Any

from names import Api
from stubs import declared

DEEPEST = 6
MOST_SUBCLASSES = 8
UNWRAPPED = {"Annotated", "ClassVar", "Final", "NotRequired", "ReadOnly", "Required"}
# For each kind of container, the code that takes a value out, and the type argument of that value.
WAYS_INSIDE: dict[type, tuple[str, int]] = {
    collections.abc.Mapping: ("{}[ANY]", -1),
    collections.abc.Awaitable: ("awaited({})", -1),
    collections.abc.Iterable: ("next(iter({}))", 0),
    collections.abc.AsyncIterable: ("awaited(anext(aiter({})))", 0),
    contextlib.AbstractContextManager: ("{}.__enter__()", 0),
}


@functools.cache
def for_checkers(module: str) -> dict[str, Any]:
    """What the module's `if TYPE_CHECKING:` would bind."""
    with contextlib.suppress(KeyError, OSError, TypeError, SyntaxError):
        names, statements = dict(vars(sys.modules[module])), ast.parse(inspect.getsource(sys.modules[module])).body
        guarded = (one for one in statements if isinstance(one, ast.If) and "TYPE_CHECKING" in ast.unparse(one.test))
        for statement in (statement for block in guarded for statement in block.body):
            with contextlib.suppress(Exception):
                exec(ast.unparse(statement), names)
        return {name: value for name, value in names.items() if vars(sys.modules[module]).get(name, ...) is not value}
    return {}


class Unspellable:
    """Stands for what an annotation mentions and nothing binds."""

    def __class_getitem__(cls, _: object) -> type:
        return cls


class Scope(dict[str, Any]):
    """Finds the names that a module imports only for type checkers."""

    def __init__(self, module: str, public: dict[str, Any]) -> None:
        own = declared(module) if module in sys.modules else {}
        self.places = [for_checkers(module), own, vars(builtins), public, vars(typing)]

    def __missing__(self, name: str) -> Any:
        return next((place[name] for place in self.places if name in place), Unspellable)


class Printer:
    def __init__(self, api: Api, anything: str = "Any") -> None:
        """`anything` is written where the annotation itself says `Any`."""
        self.api, self.anything = api, anything
        self.public = {name.within: name.value for name in reversed(api.names)}

    def resolved(self, written: Any, module: str) -> Any:
        for _ in range(DEEPEST):
            origin = typing.get_origin(written)
            if isinstance(written, str | typing.ForwardRef):
                try:
                    text = written if isinstance(written, str) else written.__forward_arg__
                    written = eval(text, {}, Scope(module, self.public))
                except Exception:
                    return Unspellable
            elif getattr(origin, "__name__", None) in UNWRAPPED:
                written = typing.get_args(written)[0]
            elif type(written).__name__ == "TypeAliasType":
                written = written.__value__
        return written

    def arms(self, written: Any, module: str, depth: int = 0) -> list[str]:
        """One for each kind of value that it takes."""
        resolved = self.resolved(written, module)
        origin, arguments = typing.get_origin(resolved), typing.get_args(resolved)
        if depth > DEEPEST:
            return ["Any"]
        if isinstance(resolved, typing.TypeVar) and (depth == 0 or self.anything != "Any"):
            return self.arms(resolved.__bound__ or Any, resolved.__module__, depth + 1)
        if origin in (typing.Union, types.UnionType):
            return [arm for part in arguments for arm in self.arms(part, module, depth + 1)]
        if getattr(origin, "__name__", None) == "Literal":
            return [self.literal(value) for value in arguments]
        if resolved is Any:
            return [self.anything]
        if isinstance(resolved, typing.NewType):
            named = (name for name in self.api.names if name.value is resolved)
            return [next((f"«{name.module}».{name.within}" for name in named), "Any")]
        head = self.head(origin or resolved)
        if head == "Any" and depth <= 1 and self.anything != "Any" and self.api.is_own(resolved):
            # Programs have values of a private class where they have those of its public subclasses.
            public = (one.value for one in self.api.usual.values() if inspect.isclass(one.value))
            return [self.head(cls) for cls in public if resolved in cls.__mro__][:MOST_SUBCLASSES]
        if head == "Any" or not arguments:
            return [head]

        def argument(part: Any) -> str:
            if isinstance(part, list):
                return f"[{', '.join(map(argument, part))}]"
            return "..." if part is ... else self.whole(part, module, depth + 1)

        is_open = origin is collections.abc.Callable and not isinstance(arguments[0], list)
        return [f"{head}[{', '.join(map(argument, (..., arguments[1]) if is_open else arguments))}]"]

    def private_parts(self, code: str, written: Any, module: str, depth: int = 0) -> list[tuple[str, type]]:
        """The classes without a public name that a value leads to, each with code that gives one."""
        resolved = self.resolved(written, module)
        origin, arguments = typing.get_origin(resolved), typing.get_args(resolved)
        head = origin or resolved
        if inspect.isclass(head) and self.api.is_own(head):
            return [] if id(head) in self.api.usual else [(code, head)]
        if depth > DEEPEST or not arguments:
            return []
        if origin in (typing.Union, types.UnionType):
            inner = [(f"present({code})", arm) for arm in arguments]
        elif origin is collections.abc.Callable:
            inner = [(f"{code}(*ANY)", arguments[-1])]
        else:
            kinds = (way for kind, way in WAYS_INSIDE.items() if inspect.isclass(origin) and issubclass(origin, kind))
            inner = [(way.format(code), arguments[at]) for way, at in kinds][:1]
        return [found for way, part in inner for found in self.private_parts(way, part, module, depth + 1)]

    def literal(self, value: Any) -> str:
        if not isinstance(value, enum.Enum):
            return f"Literal[{value!r}]"
        return "Any" if self.head(type(value)) == "Any" else f"Literal[{self.head(type(value))}.{value.name}]"

    def whole(self, written: Any, module: str, depth: int = 0) -> str:
        return " | ".join(dict.fromkeys(self.arms(written, module, depth)))

    def head(self, cls: Any) -> str:
        if cls is None or cls is type(None):
            return "None"
        if not inspect.isclass(cls) or cls in (inspect.Parameter.empty, Unspellable):
            return "Any"
        if id(cls := self.api.as_declared(cls)) in self.api.usual:
            return f"«{self.api.usual[id(cls)].module}».{self.api.usual[id(cls)].within}"
        home = cls.__module__.removeprefix("_") if cls.__module__ in ("_io", "_asyncio") else cls.__module__
        if self.api.is_own(cls) or "<" in cls.__qualname__ or home.startswith("_"):
            return "Any"
        return cls.__name__ if home == "builtins" else f"«{home}».{cls.__qualname__}"
