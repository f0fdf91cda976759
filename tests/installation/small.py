"""The installation for reading: a stand-in that needs no download, and what it must be able to do."""

import json
import os
import shutil
import subprocess
import sys
from contextlib import contextmanager
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

import wukong_reader
from tests.commands import CHECKOUT
from tests.documents.samples import SCAN_LINES, scan
from tests.stored.test_version_1 import STORED, assert_holds

REQUIREMENTS = CHECKOUT / "requirements-reading.txt"
FOR_FIELDS = CHECKOUT / "requirements-fields.txt"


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

    def megabytes(self):
        return int(Installation("du").run("-sm", self.python[0].parents[1]).stdout.split()[0])


@contextmanager
def real_installation(folder, requirements):
    """A new virtual environment, with the manual's commands. It builds from a copy, to leave the checkout clean."""
    source = shutil.copytree(CHECKOUT, folder / "source", ignore=_not_for_building)
    Installation(sys.executable).run("-m", "venv", folder / "venv")
    installation = Installation(folder / "venv/bin/python")
    installation.run("-m", "pip", "install", "-r", requirements)
    installation.run("-m", "pip", "install", "--no-deps", source)
    yield installation
    shutil.rmtree(folder)


def _not_for_building(folder, names):
    needed = {"src", "model_zoo", "ascend_configs", "setup.py", "pyproject.toml", "README.md"}
    needed |= {REQUIREMENTS.name, FOR_FIELDS.name}
    return set(names) - needed if os.fspath(folder) == str(CHECKOUT) else {"__pycache__"}


def linked_installation(folder, *first, requirements=REQUIREMENTS):
    """Return a Python that sees only the folders `first`, the source, and links to the packages that a file lists."""
    folder.mkdir(exist_ok=True)
    for name in reading_packages(requirements):
        package = metadata.distribution(name)
        for top in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            if not (folder / top).exists():
                (folder / top).symlink_to(package.locate_file(top))
    return Installation(sys.executable, "-S", path=[*first, Path(wukong_reader.__file__).parents[1], folder])


def listed_requirements(path):
    listed = []
    for line in filter(None, (line.partition("#")[0].strip() for line in path.read_text().splitlines())):
        listed += listed_requirements(path.with_name(line[3:])) if line.startswith("-r ") else [line]
    return listed


def reading_packages(requirements=REQUIREMENTS):
    """Return the names of the packages that the documented commands install."""
    waiting, found = listed_requirements(requirements), set()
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
