"""`otdsl new`: a copy of a bundled grammar."""

import re
from pathlib import Path

from otdsl.diagnostics import closest, error
from otdsl.files import read_text
from otdsl.saving import write_files

_PACKAGE = Path(__file__).parent.parent
# A wheel has the grammars inside the package, and a checkout has them beside it.
GRAMMARS = _PACKAGE / "grammars" if (_PACKAGE / "grammars").is_dir() else _PACKAGE.parent / "grammars"


def bundled() -> dict[str, str]:
    """Return the name and the title of each bundled grammar."""
    paths = sorted(GRAMMARS.glob("*.ot"))
    return {path.stem: read_text(path).partition("\n")[0].lstrip("/").strip() for path in paths}


def bundled_path(name: str) -> Path:
    if (stem := name.removesuffix(".ot")) not in bundled():
        guesses = [each for each in bundled() if stem.lower() in each][:4] or [closest(stem, bundled()) or ""]
        hint = f"did you mean {' or '.join(guesses)}?" if guesses[0] else "`otdsl new` lists them"
        raise error("unknown-grammar", f"unknown grammar {name}", hint=hint)
    return GRAMMARS / f"{stem}.ot"


def _needed(name: str) -> list[str]:
    """Return the files that a bundled file names, and those that they name."""
    found = re.findall(r'(?m)^(?:extend|import|data from|alphabet from) "([^"]+)"', read_text(GRAMMARS / name))
    return [each for other in found for each in (other, *_needed(other))]


def new(name: str, path: str | Path | None = None) -> list[Path]:
    """Copy a bundled grammar, with any files that it needs, and return the paths. It replaces no one's work."""
    name = bundled_path(name).stem
    path = Path(path or ".")
    path = path / f"{name}.ot" if path.is_dir() else path if path.suffix == ".ot" else path.with_name(f"{path.name}.ot")
    sources = {path: f"{name}.ot"} | {path.with_name(other): other for other in _needed(f"{name}.ot")}
    contents: dict[Path, str | bytes] = {target: (GRAMMARS / file).read_bytes() for target, file in sources.items()}
    for target, content in contents.items():
        if target.exists() and not (target.is_file() and target.read_bytes() == content):
            raise error("would-overwrite", f"{target} already exists", hint=f"name another: otdsl new {name} OTHER.ot")
    write_files(contents)
    return list(contents)
