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
        self._listed_as: dict[Path, str] = {}

    def find(self, listed: str) -> Path | None:
        """Return the image, or None. Two listed images may not match one file, since one would get the wrong page."""
        found = self._search(listed) or self._search(UPLOAD_PREFIX.sub("", listed))
        if found and (other := self._listed_as.setdefault(found, listed)) != listed:
            raise InputError(self._labels, f"{other} and {listed} both lead to {found}; add each under its listed name")
        return found

    def _search(self, listed: str) -> Path | None:
        """Look for the path from the label file's folder, then from its parent.

        Failing that, return the file under that folder whose path shares the longest ending with it.
        """
        wanted = PurePosixPath(listed.replace("\\", "/"))
        folder = self._labels.parent
        try:
            for path in (folder / wanted, folder.absolute().parent / wanted):
                if path.is_file():
                    return path
        except OSError:  # such as a name too long to be a file's
            return None
        candidates = self._by_name.get(_normalise_name(wanted.name), [])
        for length in range(len(wanted.parts), 0, -1):
            matches = [path for path in candidates if path.parts[-length:] == wanted.parts[-length:]]
            if matches:
                candidates = matches
                break
        if len(candidates) > 1:
            raise InputError(self._labels, f"{listed} could be {candidates[0]} or {candidates[1]}; remove one")
        return candidates[0] if candidates else None

    @cached_property
    def _by_name(self) -> dict[str, list[Path]]:
        found = defaultdict(list)
        for path in sorted(self._labels.parent.rglob("[!.]*.*")):
            found[_normalise_name(path.name)].append(path)
        return found


def _normalise_name(name: str) -> str:
    """Normalise a name as an upload does, which replaces spaces and drops punctuation."""
    return re.sub(r"[^-\w.]", "", name.replace(" ", "_")).lower()
