"""Takes two releases, and prints as JSON what to give sdkdrift so that it reads the files that were installed.

    python sources.py OLD NEW CACHE

The wheels of one release may differ from one Python or system to another.
"""

import json
import subprocess
import sys
from importlib.metadata import distributions
from pathlib import Path

from install import install, parse, squeezed


def source(spec: str, cache: Path) -> str:
    (name, version), folder = parse(spec), install(spec, cache).folder
    own = [one for one in distributions(path=[str(folder)]) if squeezed(one.name) == squeezed(name)]
    if all("-none-any" in (one.read_text("WHEEL") or "") for one in own):
        return spec
    wheels = cache / "wheels" / folder.name
    if not any(wheels.glob("*.whl")):
        flags = ["--quiet", "--no-deps", "--only-binary=:all:", "--disable-pip-version-check", "--dest", str(wheels)]
        subprocess.run([sys.executable, "-m", "pip", "download", *flags, f"{name}=={version}"], check=True)
    return str(next(wheels.glob("*.whl")))


json.dump([source(spec, Path(sys.argv[3])) for spec in sys.argv[1:3]], sys.stdout)
