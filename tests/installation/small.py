"""The installation for reading: a stand-in that needs no download, and what it must be able to do."""

import json
import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

import wukong_reader
from tests.commands import CHECKOUT
from tests.documents.samples import SCAN_LINES, scan
from tests.stored.test_version_1 import STORED, assert_holds

REQUIREMENTS = CHECKOUT / "requirements-reading.txt"


class Installation:
    def __init__(self, *python, path=()):
        self.python = python
        self.environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, path))}

    def run(self, *arguments, expect=0, **options):
        command = [*self.python, *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, text=True, env=self.environment, timeout=900, **options)
        assert done.returncode == expect, done.stderr
        return done

    def wukong(self, *arguments, **options):
        return self.run("-m", "wukong_reader", *arguments, **options)


def linked_installation(folder, *first):
    """Return a Python that sees only the folders `first`, the source, and links to the packages for reading."""
    folder.mkdir(exist_ok=True)
    for name in reading_packages():
        package = metadata.distribution(name)
        for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            if not (folder / top).exists():
                (folder / top).symlink_to(package.locate_file(top))
    return Installation(sys.executable, "-S", path=[*first, Path(wukong_reader.__file__).parents[1], folder])


def listed_requirements():
    return [line.partition("#")[0].strip() for line in REQUIREMENTS.read_text().splitlines() if line[:1] not in "#"]


def reading_packages():
    """Return the names of the packages that the documented commands install."""
    waiting, found = listed_requirements(), set()
    while waiting:
        wanted = Requirement(waiting.pop())
        if wanted.name not in found and (not wanted.marker or wanted.marker.evaluate({"extra": ""})):
            found.add(wanted.name)
            waiting += metadata.requires(wanted.name) or ()
    return found


def check_pages(installation, folder):
    scan()[0].save(folder / "scan.png")
    installation.environment["WUKONG_CACHE"] = str(folder / "empty-cache")

    done = installation.wukong("pages", "scan.png", STORED / "invoice.pdf", "--report", "pages", cwd=folder)

    scanned, digital = (json.loads(line)["pages"][0] for line in done.stdout.splitlines())
    assert [word["text"] for word in scanned["words"]] == " ".join(SCAN_LINES).split() and digital["words"]
    assert (folder / "pages/index.html").exists()


def check_stored_export(installation, source, folder, *options):
    outputs = ["--report", folder / "report", *options]

    done = installation.wukong("read", "onnx", "invoice.pdf", *outputs, cwd=source)

    assert_holds(json.loads(done.stdout), json.loads((source / "invoice.result").read_bytes()))
    assert (folder / "report/index.html").exists()
