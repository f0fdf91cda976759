"""Checks the installed versions against ascend_configs/versions.toml."""

import os
import platform
import re
import tomllib
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

from wukong_reader.engine.recipe import SHIPPED
from wukong_reader.workflows.doctor.findings import Version

TABLE = SHIPPED / "ascend_configs" / "versions.toml"
DRIVER_INFO = Path("/usr/local/Ascend/driver/version.info")


def npu_device_files() -> list[Path]:
    return sorted(Path("/dev").glob("davinci[0-9]*"))


def check_versions(with_ascend: bool) -> list[Version]:
    versions = []
    for name, row in tomllib.loads(TABLE.read_text(encoding="utf-8")).items():
        if with_ascend or not row.get("ascend_only"):
            found = _installed(name)
            ok = any(f"{found}.".startswith(f"{accepted}.") for accepted in row["accepted"])
            versions.append(Version(name, found, row["recommended"], ok))
    return versions


def _installed(name: str) -> str | None:
    if name == "python":
        return platform.python_version()
    if name == "driver":
        return _version_in([DRIVER_INFO])
    if name == "cann":
        home = os.environ.get("ASCEND_HOME_PATH")  # set_env.sh sets it
        names = (f"{platform.machine()}-linux/ascend_toolkit_install.info", "compiler/version.info")
        return _version_in(Path(home, name) for name in names) if home else None
    try:
        return metadata.version(name)
    except metadata.PackageNotFoundError:
        return None


def _version_in(paths: Iterable[Path]) -> str | None:
    for path in paths:
        try:
            text = path.read_text(encoding="utf-8", errors="replace")
        except OSError:
            continue
        if line := re.search(r"^version=(\S+)", text, re.MULTILINE | re.IGNORECASE):
            return line[1]
    return None
