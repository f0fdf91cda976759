"""What the user has asked of the server, and its limits."""

import ipaddress
import re
from dataclasses import dataclass, field

from wukong_reader.errors import SettingsError
from wukong_reader.system.limits import MAX_FILE_BYTES, MAX_PAGES

TOKEN_VARIABLE = "WUKONG_TOKEN"
MEGABYTE = 10**6
MAX_WAITING_READS = 64  # Their files are held in memory.
_TOKEN = re.compile(r"[!-~]{16,}")


@dataclass(frozen=True)
class ServerOptions:
    """`max_upload` is in MB. `audit` is the share of documents that have every value checked."""

    host: str = "127.0.0.1"
    port: int = 8000
    token: str | None = field(default=None, repr=False)
    allowed_hosts: tuple[str, ...] = ()
    max_upload: float = 50
    max_pages: int = 200
    max_queue: int = 10_000
    audit: float = 0.05

    def __post_init__(self) -> None:
        if self.token is not None and not _TOKEN.fullmatch(self.token):
            raise SettingsError(f"{TOKEN_VARIABLE}: must be at least 16 ASCII characters, with no spaces")
        if self.token is None and (self.allowed_hosts or not is_loopback(self.host)):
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

    @property
    def max_bytes(self) -> int:
        return round(self.max_upload * MEGABYTE)


def as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    return host == "localhost" or bool((address := as_address(host)) and address.is_loopback)
