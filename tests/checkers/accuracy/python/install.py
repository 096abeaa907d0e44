"""Takes a release such as `pypi:kiln@1.2.0`, and gives a folder in which it is installed with its dependencies."""

import contextlib
import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import Distribution, distributions
from pathlib import Path

# Each takes gigabytes.
TOO_LARGE = {"jax", "pyspark", "tensorflow", "torch", "torchvision", "vllm"}
# What some wheels install by mistake beside their package.
STRAYS = {"benchmarks", "doc", "docs", "example", "examples", "samples", "scripts", "test", "tests", "tools"}


@dataclass
class Installed:
    folder: Path
    modules: list[str]
    extras: list[str]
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


def needed_extras(folder: Path, own: Distribution) -> list[str]:
    """The optional requirements that are named like something that a module imports at its top."""
    files = [Path(folder, file) for file in own.files or [] if file.suffix == ".py" and ".." not in file.parts]
    sources = (file.read_text(errors="replace") for file in files)
    imported = {name for source in sources for name in re.findall(r"^(?:from|import) (\w+)", source, re.MULTILINE)}
    optional = {re.split(r"\s*;", one)[0] for one in own.requires or [] if "extra" in one.partition(";")[2]}
    names = {squeezed(re.split(r"[^\w.-]", one)[0]): one for one in sorted(optional)}
    wanted = {form.format(squeezed(name)) for name in imported for form in ("{}", "py{}", "{}py", "python{}")}
    return [requirement for name, requirement in names.items() if name in wanted - TOO_LARGE - {squeezed(own.name)}]


def parse(spec: str) -> tuple[str, str]:
    parts = re.fullmatch(r"pypi:(\w[\w.-]*)@([\w.!+]+)", spec)
    if not parts:
        raise ValueError(f"{spec} is not of the form pypi:NAME@VERSION")
    return parts[1], parts[2]


def install(spec: str, cache: Path, further: Sequence[str] = ()) -> Installed:
    """`further` are optional requirements of another release, which a program that uses both would have."""
    name, version = parse(spec)
    folder = cache / f"pypi-{name}@{version}"
    pip_install(folder, f"{name}=={version}")
    # An optional requirement may bring the records of another release along.
    copies = [one for one in distributions(path=[str(folder)]) if squeezed(one.name) == squeezed(name)]
    own = min(copies, key=lambda one: one.version != version)
    extras, tried = needed_extras(folder, own), folder / "extras"
    wanted = sorted({*extras, *(re.split(r"[^\w.-]", one)[0] for one in further)})
    if wanted and not (tried.exists() and set(wanted) <= set(tried.read_text().splitlines())):
        # Without them, the modules that need them are counted apart.
        try:
            pip("--target", str(folder), f"{name}=={version}", *wanted)
        except SystemExit:
            for one in wanted:
                with contextlib.suppress(SystemExit):
                    pip("--target", str(folder), one)
        tried.write_text("\n".join(wanted))
    paths = [file.with_suffix("").parts for file in own.files or [] if file.suffix in (".py", ".pyi")]
    paths = [path for path in paths if path[0] not in STRAYS]
    modules = sorted({".".join(path).removesuffix(".__init__") for path in paths if all(map(str.isidentifier, path))})
    # A module that is compiled too has no annotations then.
    for compiled in (file for file in own.files or [] if file.suffix in (".so", ".pyd")):
        if (folder / compiled).with_name(compiled.name.partition(".")[0] + ".py").exists():
            (folder / compiled).unlink(missing_ok=True)
    tops = [module for module in modules if module.rpartition(".")[0] not in modules]
    tops = [top for top in tops if not top.startswith("_")] or tops
    if not tops:
        sys.exit(f"{spec} has no modules of its own")
    top = max(tops, key=lambda top: (squeezed(top) == squeezed(name), sum(one.startswith(top) for one in modules)))
    called_after = re.sub("[-_]", ".", name.lower())
    # The modules of a namespace package may stand side by side in it.
    parents = {one.rpartition(".")[0] for one in tops}
    main = (len(tops) > 2 and len(parents) == 1 and parents.pop()) or top
    return Installed(folder, modules, extras, top, called_after if called_after in modules else main)
