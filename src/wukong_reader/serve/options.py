"""What the user has asked of the server, and its limits."""

import ipaddress
import re
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from wukong_reader.errors import InputError, SettingsError
from wukong_reader.system.limits import MAX_FILE_BYTES, MAX_PAGES

TOKEN_VARIABLE = "WUKONG_TOKEN"
MEGABYTE = 10**6
MAX_WAITING_READS = 64  # Their files are held in memory.
TOKEN = re.compile(r"[!-~]{16,}")
TOKEN_RULE = "must be at least 16 ASCII characters, with no spaces"


@dataclass(frozen=True)
class ServerOptions:
    """`max_upload` is in MB. `audit` is the share of documents that have every value checked.

    `token` is shared by all, and `tokens` is a file with one for each person.
    """

    host: str = "127.0.0.1"
    port: int = 8000
    token: str | None = field(default=None, repr=False)
    allowed_hosts: tuple[str, ...] = ()
    max_upload: float = 50
    max_pages: int = 200
    max_queue: int = 10_000
    audit: float = 0.05
    trains: bool = True
    store: Path | None = None
    tokens: Path | None = None
    watch: Path | None = None
    webhook: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.token is not None and not TOKEN.fullmatch(self.token):
            raise SettingsError(f"{TOKEN_VARIABLE}: {TOKEN_RULE}")
        has_token = self.token or self.tokens or self.store  # A store makes its own.
        if not has_token and (self.allowed_hosts or not is_loopback(self.host)):
            option = "--allow-host" if self.allowed_hosts else f"--host {self.host}"
            remedy = f"set {TOKEN_VARIABLE} to a secret, such as the output of `openssl rand -hex 16`"
            raise SettingsError(f"{option}: lets other machines in, so it needs a token; {remedy}")
        if not 0 < self.max_upload <= MAX_FILE_BYTES / MEGABYTE:
            raise SettingsError(
                f"--max-upload {self.max_upload:g}: must be above 0, and at most {MAX_FILE_BYTES // MEGABYTE}"
            )
        if not 0 < self.max_pages <= MAX_PAGES:
            raise SettingsError(f"--max-pages {self.max_pages}: must be from 1 to {MAX_PAGES}")
        if not 0 <= self.audit <= 1:
            raise SettingsError(f"--audit {self.audit:g}: must be from 0 to 1, such as 0.05")
        for option, given in (("--watch", self.watch), ("--webhook", self.webhook)):
            if given is not None and self.store is None:
                raise SettingsError(f"{option}: needs a --store to keep the documents in")
        if self.watch and self.store:
            _check_watched(self.watch, self.store)
        if self.webhook is not None and not _is_web_address(self.webhook):
            raise SettingsError("--webhook: must be a URL that starts with https:// or http://")

    @property
    def max_bytes(self) -> int:
        return round(self.max_upload * MEGABYTE)


def _check_watched(folder: Path, store: Path) -> None:
    try:
        next(folder.iterdir(), None)
    except OSError as error:
        raise InputError(folder, f"cannot be watched: {error.strerror}") from error
    if folder.resolve().is_relative_to(store.resolve()) or store.resolve().is_relative_to(folder.resolve()):
        raise SettingsError(f"--watch {folder}: must be apart from the --store, with neither inside the other")


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and has_host and url.isprintable() and " " not in url


def as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    return host == "localhost" or bool((address := as_address(host)) and address.is_loopback)
