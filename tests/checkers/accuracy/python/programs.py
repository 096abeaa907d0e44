"""Collects small programs, each with the paths of the API that it uses."""

import re
from typing import Any

from names import Api
from printer import Printer

DEEPEST_LITERAL = 2
SAMPLES = ["None", "object", "str", "bytes", "int", "float", "list[str]", "list[bytes]", "dict[str, Any]"]


def some(spelled: str) -> str:
    return "ANY" if spelled == "Any" else f"cast({spelled!r}, ANY)"


def alias(module: str) -> str:
    return f"{module.replace('.', '_')}_"


def is_dict(cls: Any) -> bool:
    return hasattr(cls, "__required_keys__")


def required_keys(cls: Any) -> dict[str, str]:
    """Each with a value. Python does not see `Required` or `NotRequired` in an annotation that is a string."""
    return {
        key: "ANY"
        for key, ty in cls.__annotations__.items()
        if ("NotRequired" not in str(ty) and key in cls.__required_keys__) or re.search(r"\bRequired", str(ty))
    }


def literal(entries: dict[str, str]) -> str:
    return f"{{{', '.join(f'{key!r}: {value}' for key, value in entries.items())}}}"


class Programs:
    def __init__(self, api: Api, main: str, focus: list[str]) -> None:
        """With a `focus`, there are programs only at, above and below those paths, and they try more values."""
        self.focus = [f"{path}.".replace("*", "") for path in focus]
        self.api, self.main, self.printer, self.widest = api, main, Printer(api), Printer(api, "object")
        self.all: list[dict[str, Any]] = []

    def path(self, dotted: str) -> str:
        return "" if dotted == self.main else dotted.removeprefix(f"{self.main}.")

    def add(self, paths: list[str], kind: str, code: str, runs: bool = False) -> None:
        ended = [f"{path}.".replace("*", "") for path in paths]
        if self.focus and not any(own.startswith(one) or one.startswith(own) for one in self.focus for own in ended):
            return
        # An attribute of a package may hide its module, so each gets a name of its own.
        modules = sorted(set(re.findall("«(.*?)»", code)))
        imports = "".join(f"import {module} as {alias(module)}\n" for module in modules)
        code = imports + re.sub("«(.*?)»", lambda module: alias(module[1]), code)
        self.all.append({"paths": paths, "kind": kind, "code": code, "declared": [], "runs": runs})

    def values(self, written: Any, module: str) -> list[str]:
        """The types of what programs may give."""
        return list(dict.fromkeys(self.printer.arms(written, module) + self.widest.arms(written, module)))

    def given(self, written: Any, module: str, depth: int = 0) -> list[tuple[str, str]]:
        """Code for each kind of value that programs may give, after the steps to the key that it is about."""
        found = [("", some(arm)) for arm in self.values(written, module)]
        if self.focus and depth == 0:
            found += [("", value) for value in [*map(some, SAMPLES), "lambda *_: None"]]
        # A TypedDict without a public name can only be written out.
        for way, cls in self.printer.private_parts("", written, module):
            if is_dict(cls) and not way.replace("present(", "").strip(")") and depth < DEEPEST_LITERAL:
                found += self.literals(cls, depth + 1)
        return found

    def literals(self, cls: Any, depth: int = 0) -> list[tuple[str, str]]:
        least = required_keys(cls)
        return [("", literal(least))] + [
            (f".{key}{steps}", literal({**least, key: value}))
            for key, ty in cls.__annotations__.items()
            for steps, value in self.given(ty, cls.__module__, depth)
        ]

    def read(self, paths: list[str], code: str, written: Any, module: str, wrapper: str = "{}") -> None:
        spelled = self.printer.whole(written, module)
        if spelled != "Any":
            self.add(paths, "whole" if "Callable[" in spelled else "value", f"_: {wrapper.format(spelled)!r} = {code}")
