"""`otdsl editor`. It writes only into folders that are named for otdsl, and never into a file of settings."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from platformdirs import user_data_path

from otdsl.diagnostics import error, unknown
from otdsl.editor.installers.packages import PACKAGES, Files
from otdsl.files.saving import write_files

ALIASES = {"code": "vscode", "nvim": "neovim", "hx": "helix"}
_VSCODES = ("code", "/Applications/Visual Studio Code.app/Contents/Resources/app/bin/code", "codium", "code-server")
_PACK = "pack/otdsl/start/otdsl"


def set_up(name: str, folder: Path | None = None, *, force: bool = False) -> str:
    """Return what to tell the user. With a folder, the files go there and nothing is installed."""
    name = ALIASES.get(name.lower(), name.lower())
    if name not in PACKAGES:
        raise unknown("editor", name, PACKAGES)
    files = PACKAGES[name]()
    if folder:
        taken = [folder / each for each in files if _differs(folder / each, files[each])]
        if taken and not force:
            hint = "name another folder, or replace it with --force"
            raise error("would-overwrite", f"{taken[0]} is already there", hint=hint)
        return "\n".join(f"wrote {path}" for path in _write(files, folder))
    if name in ("helix", "textmate"):
        return str(*files.values()).rstrip()
    if name in ("vim", "neovim"):
        _write(files, place := _vim_folder(name) / _PACK)
        return f"Installed in {place}. Open an .ot file in a new {name.title()}. To undo this, delete that folder."
    (path,) = _write(files, user_data_path("otdsl", appauthor=False))
    if name == "emacs":
        return f"Wrote {path}. Add this line to your init file:\n\n(load {json.dumps(str(path), ensure_ascii=False)})"
    return _install_vscode(path)


def _differs(path: Path, content: str | bytes) -> bool:
    """Whether a file is there that may be the user's own work. A packed extension never is."""
    return isinstance(content, str) and path.is_file() and path.read_bytes() != content.encode()


def _write(files: Files, folder: Path) -> list[Path]:
    contents = {folder / name: content for name, content in files.items()}
    try:
        for path in contents:
            path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as problem:
        raise error("cannot-write", f"cannot make the folder {problem.filename}: {problem.strerror}") from None
    write_files(contents, force=True)  # the folder is otdsl's own, or has been checked
    return list(contents)


def _vim_folder(name: str) -> Path:
    windows = sys.platform == "win32"
    if name == "vim":
        return Path.home() / ("vimfiles" if windows else ".vim")
    data = os.environ.get("XDG_DATA_HOME") or Path.home() / ("AppData/Local" if windows else ".local/share")
    application = os.environ.get("NVIM_APPNAME") or "nvim"
    return Path(data, f"{application}-data" if windows else application, "site")


def _install_vscode(package: Path) -> str:
    by_hand = f"In VS Code, open the Command Palette, choose “Extensions: Install from VSIX…”, and pick\n{package}"
    if not (program := next(filter(None, map(shutil.which, _VSCODES)), None)):
        return f"The extension is packed, but the `code` command is not on the PATH.\n{by_hand}"
    arguments = [program, "--install-extension", str(package), "--force"]
    done = subprocess.run(arguments, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if done.returncode:
        said = (done.stderr or done.stdout).strip()
        raise error("install", f"{program} could not install the extension: {said}", hint=by_hand)
    return f"Installed the extension with {program}. Open an .ot file; a window that is open may need reloading."
