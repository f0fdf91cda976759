"""Who may use the server: whoever has the shared token, and the people in a file of tokens."""

import hmac
import logging
import secrets
import stat
from pathlib import Path
from typing import NamedTuple

from wukong_reader.errors import InputError
from wukong_reader.serve.options import TOKEN, TOKEN_RULE
from wukong_reader.store.files import kept_secret

log = logging.getLogger(__name__)

TOKEN_FILE = "token"
_MAX_NAME_LENGTH = 100


class Caller(NamedTuple):
    """The shared token has no `person`."""

    person: str | None


class Access:
    """The file of `people` is read again once it has changed, so a token can be withdrawn with no restart."""

    def __init__(self, shared_token: str | None, people: Path | None = None) -> None:
        self._shared_token = shared_token
        self._file = people
        self._version = self._file_version()
        self._people = read_tokens(people) if people else {}

    @property
    def needs_token(self) -> bool:
        return bool(self._shared_token or self._file)

    def caller(self, token: str) -> Caller | None:
        """Return whose token it is, or None if it is nobody's."""
        self._reload()
        owners: dict[str, str | None] = {self._shared_token: None} if self._shared_token else {}
        for known, person in (owners | self._people).items():
            if hmac.compare_digest(token.encode(), known.encode()):
                return Caller(person)
        return None

    def _reload(self) -> None:
        version = self._file_version()
        if self._file is None or version == self._version:
            return
        self._version = version
        try:
            self._people = read_tokens(self._file)
        except InputError as error:
            self._people = {}  # The edit may have been meant to withdraw a token.
            log.error("%s. None of its tokens is taken until it is mended", error)

    def _file_version(self) -> tuple[int, ...] | None:
        try:
            status = self._file.stat() if self._file else None
        except OSError:
            return None
        return status and (status.st_ino, status.st_size, status.st_ctime_ns)


def read_tokens(path: Path) -> dict[str, str]:
    """Return each token's person. No message quotes a line, since that may hold a token."""
    try:
        lines = path.read_text(encoding="utf-8-sig").splitlines()
        is_public = path.stat().st_mode & stat.S_IROTH
    except OSError as error:
        raise InputError(path, f"cannot be read: {error.strerror}") from error
    except UnicodeError as error:
        raise InputError(path, "is not text in UTF-8") from error
    people: dict[str, str] = {}
    for number, line in enumerate(lines, 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        *words, token = line.split()
        name = " ".join(words).rstrip(":=, ")
        if not name or len(name) > _MAX_NAME_LENGTH or not name.isprintable():
            raise InputError(path, f"line {number}: should be a name, a space, and that person's token")
        if not TOKEN.fullmatch(token):
            raise InputError(path, f"line {number}: the token, which comes last, {TOKEN_RULE}")
        if token in people:
            raise InputError(path, f"line {number}: has the same token as an earlier line")
        people[token] = name
    if not people:
        raise InputError(path, "has no line with a name and a token")
    if is_public:
        log.warning("%s: every user of this machine can read these tokens; run `chmod 600` on it", path)
    return people


def stores_own_token(store: Path) -> str:
    token = kept_secret(store / TOKEN_FILE, lambda: secrets.token_hex(16))
    if not TOKEN.fullmatch(token):
        raise InputError(store / TOKEN_FILE, f"{TOKEN_RULE}; delete it to get a new one")
    return token
