"""Finding, near a label file, the images that it names by their paths on another machine."""

import re
from collections import defaultdict
from functools import cached_property
from pathlib import Path, PurePosixPath

from wukong_reader.errors import InputError

# Label Studio puts this before the name of an upload, and the user may have either file.
UPLOAD_PREFIX = re.compile(r"(?<=/)[0-9a-f]{8}-(?=[^/]*$)")


class ImageLookup:
    def __init__(self, labels: Path) -> None:
        self._labels = labels
        self._claims: dict[Path, str] = {}

    def find(self, listed: str) -> Path | None:
        """The image, or None. Two listed images never get one file, since one of them would have the wrong page."""
        found = self._search(listed) or self._search(UPLOAD_PREFIX.sub("", listed))
        if found and (other := self._claims.setdefault(found, listed)) != listed:
            raise InputError(self._labels, f"{other} and {listed} both lead to {found}; add each under its listed name")
        return found

    def _search(self, listed: str) -> Path | None:
        """The path from the label file's folder or its parent, else the file below that folder that ends most alike."""
        wanted = PurePosixPath(listed.replace("\\", "/"))
        folder = self._labels.parent
        try:
            for path in (folder / wanted, folder.absolute().parent / wanted):
                if path.is_file():
                    return path
        except OSError:  # such as a name too long to be a file's
            return None
        namesakes = self._by_name.get(_plain(wanted.name), [])
        for length in range(len(wanted.parts), 0, -1):
            matches = [path for path in namesakes if path.parts[-length:] == wanted.parts[-length:]]
            if matches:
                namesakes = matches
                break
        if len(namesakes) > 1:
            raise InputError(self._labels, f"{listed} could be {namesakes[0]} or {namesakes[1]}; remove one")
        return namesakes[0] if namesakes else None

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for path in sorted(self._labels.parent.rglob("[!.]*.*")):
            found[_plain(path.name)].append(path)
        return found


def _plain(name: str) -> str:
    """A name as it survives an upload, which replaces spaces and drops punctuation."""
    return re.sub(r"[^-\w.]", "", name.replace(" ", "_")).lower()
