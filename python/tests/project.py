"""Unpacks the sample project. As a program, it does so in the folder given and prints shell exports."""

import os
import re
import shlex
import sys
from pathlib import Path

ARCHIVE = Path(__file__).parents[2] / "cmd/lode/testdata/project.txtar"


def unpack(base: Path) -> dict[str, str]:
    """Write base/project and base/home, and return variables that keep lode to them and off the network."""
    base = base.resolve()
    root, home = base / "project", base / "home"
    parts = re.split(r"^-- (.+) --\n", ARCHIVE.read_text(), flags=re.MULTILINE)
    for name, text in zip(parts[1::2], parts[2::2], strict=True):
        path = base / name.replace("$SLUG", re.sub(r"[^A-Za-z0-9]", "-", str(root)))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.replace("$ROOT", root.as_posix()))
    folders = {
        "HOME": "",
        "CLAUDE_CONFIG_DIR": ".claude",
        "CODEX_HOME": ".codex",
        "KIRO_HOME": ".kiro",
        "XDG_CACHE_HOME": ".cache",
        "XDG_CONFIG_HOME": ".config",
        "XDG_DATA_HOME": ".local/share",
        "XDG_STATE_HOME": ".local/state",
    }
    settings = {"LODE_MODEL": "none", "HF_HUB_OFFLINE": "1", "LODE_INDEX_DIR": "", "VIRTUAL_ENV": ""}
    return settings | {name: os.fspath(home / folder) for name, folder in folders.items()}


if __name__ == "__main__":
    for variable, value in unpack(Path(sys.argv[1])).items():
        print(f"export {variable}={shlex.quote(value)}")
