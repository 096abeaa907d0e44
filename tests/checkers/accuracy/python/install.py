"""Takes a release such as `pypi:kiln@1.2.0`, and gives a folder in which it is installed with its dependencies."""

import re
import subprocess
import sys
from dataclasses import dataclass
from importlib.metadata import distributions
from pathlib import Path


@dataclass
class Installed:
    folder: Path
    modules: list[str]
    top: str
    main: str
    """The package after which sdkdrift's names start."""


def squeezed(name: str) -> str:
    return re.sub(r"[-_.]", "", name).lower()


def pip(*words: str, python: str = sys.executable) -> None:
    flags = ["--quiet", "--no-compile", "--only-binary=:all:", "--disable-pip-version-check"]
    command = [sys.executable, "-m", "pip", "--python", python, "install", "--root-user-action=ignore"]
    if subprocess.run([*command, *flags, *words], stdout=sys.stderr).returncode:
        sys.exit(f"pip could not install {' '.join(words)}")


def pip_install(folder: Path, requirement: str) -> None:
    if not (folder / "installed").exists():
        pip("--upgrade", "--target", str(folder), requirement)
        (folder / "installed").touch()


def parse(spec: str) -> tuple[str, str]:
    parts = re.fullmatch(r"pypi:(\w[\w.-]*)@([\w.!+]+)", spec)
    if not parts:
        raise ValueError(f"{spec} is not of the form pypi:NAME@VERSION")
    return parts[1], parts[2]


def install(spec: str, cache: Path) -> Installed:
    name, version = parse(spec)
    folder = cache / f"pypi-{name}@{version}"
    pip_install(folder, f"{name}=={version}")
    own = next(one for one in distributions(path=[str(folder)]) if squeezed(one.name) == squeezed(name))
    paths = [file.with_suffix("").parts for file in own.files or [] if file.suffix in (".py", ".pyi")]
    modules = sorted({".".join(path).removesuffix(".__init__") for path in paths if all(map(str.isidentifier, path))})
    # A module that is compiled too has no annotations then.
    for compiled in (file for file in own.files or [] if file.suffix in (".so", ".pyd")):
        if (folder / compiled).with_name(compiled.name.partition(".")[0] + ".py").exists():
            (folder / compiled).unlink(missing_ok=True)
    tops = [module for module in modules if module.rpartition(".")[0] not in modules]
    tops = [top for top in tops if not top.startswith("_")] or tops
    top = max(tops, key=lambda top: (squeezed(top) == squeezed(name), sum(one.startswith(top) for one in modules)))
    called_after = re.sub("[-_]", ".", name.lower())
    return Installed(folder, modules, top, called_after if called_after in modules else top)
