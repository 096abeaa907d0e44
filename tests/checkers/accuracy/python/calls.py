"""Adds the programs that call or override a function."""

import contextlib
import inspect
import re
import typing
from inspect import Parameter
from typing import Any

from programs import Programs, some

STARS = {Parameter.VAR_POSITIONAL: "*", Parameter.VAR_KEYWORD: "**"}


def as_written(parameter: Parameter) -> Parameter:
    """Python puts the name of a class before `__size`, which by convention is passed only by position."""
    private = re.fullmatch(r"(?:_[A-Z]\w*?)?(__[a-z]\w*[a-z0-9])", parameter.name)
    if not private or parameter.kind is not parameter.POSITIONAL_OR_KEYWORD:
        return parameter
    return parameter.replace(name=private[1], kind=parameter.POSITIONAL_ONLY)


def is_operator(function: Any) -> bool:
    """Python calls these by position, so the names of their parameters are no API."""
    return function.__name__.startswith("__") and function.__name__ not in ("__init__", "__new__", "__call__")


class Calls(Programs):
    def through_decorators(self, paths: list[str], code: str, function: Any) -> None:
        """A decorator may hide a signature from pyright, and Python still binds calls to it."""
        if not hasattr(function, "__wrapped__"):
            return
        with contextlib.suppress(ValueError, TypeError):
            signature = f"__import__('inspect').signature({code})"
            parameters = inspect.signature(function).parameters.values()
            named = [one for one in parameters if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)]
            for one in named:
                inside = [f"{path}.{one.name}" for path in paths]
                self.add(inside, "member", f"{signature}.bind_partial({one.name}=0)", runs=True)
            required = ", ".join(f"{one.name}=0" for one in named if one.default is one.empty)
            self.add(paths, "whole", f"{signature}.bind({required})", runs=True)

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
        parameters = list(map(as_written, signature.parameters.values()))[skipped:]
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
        self.add(paths, "whole", f"_ = {called([], [], {})}")
        if not inspect.iscoroutinefunction(function):
            self.add(paths, "value", called([one for one in positional if one in least], [], {}))
        if not inspect.isclass(function) and function.__name__ != "__init__":
            wrapper = "Awaitable[{}]" if inspect.iscoroutinefunction(function) else "{}"
            # Unless they decide the result, the arguments have no types, so that none can fail in its place.
            is_generic = isinstance(self.printer.resolved(signature.return_annotation, module), typing.TypeVar)
            call = usual if is_overload or is_generic else called([one for one in positional if one in least], [], {})
            self.read(paths, call, signature.return_annotation, module, wrapper)
            if inspect.iscoroutinefunction(function):
                self.add(paths, "value", f"_: '«typing».Coroutine[Any, Any, Any]' = {call}")
            # A flag may now pick another overload.
            for flag in (one for one in parameters if "'bool'" in typed[one.name] and one not in least):
                self.read(paths, called([], [flag], typed), signature.return_annotation, module, wrapper)
        for at, one in enumerate(parameters):
            inside = [f"{path}.{STARS.get(one.kind, '')}{one.name}" for path in paths]
            is_named = one.kind not in (one.POSITIONAL_ONLY, one.VAR_POSITIONAL)
            if one in positional:
                # A type that is spelled wrongly must not hide that the place is gone, or is now another's.
                for values in (typed, {one.name: typed[one.name]}, {}):
                    self.add(inside, "value", f"_ = {called(parameters[: at + 1], [], values)}")
            if one.kind is one.VAR_POSITIONAL:
                self.add(inside, "value", f"_ = {called([*positional, one, one], [], typed)}")
            if is_named and one.kind not in STARS:
                is_private = one.name.startswith("_") and one.default is not one.empty
                self.add(
                    inside, "value" if is_private or is_operator(function) else "member", f"_ = {called([], [one], {})}"
                )
            for steps, value in self.given(one.annotation, module):
                ways = ([], [one]) if is_named else ([*positional[:at], one], [])
                kind = "whole" if value.startswith("{") else "value"
                self.add([path + steps for path in inside], kind, f"_ = {called(*ways, {one.name: value})}")
