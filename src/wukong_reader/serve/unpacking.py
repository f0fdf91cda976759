"""What a worker makes of a mail, an archive or a portfolio that the server is given."""

from typing import NamedTuple

from wukong_reader.errors import InputError
from wukong_reader.serve.options import MEGABYTE

# The members come to the server's own memory, so together they may be only so many times the largest upload.
MAX_GROWTH = 5


class Unpacked(NamedTuple):
    """A file in a container, or one that is in none. One that cannot be taken has a `cause`, and no content."""

    name: str
    content: bytes = b""
    cause: str | None = None


def members_of(content: bytes, name: str, max_bytes: int) -> list[Unpacked] | None:
    """Return None if the file is no container. One that is refused as a whole is its own only member."""
    from wukong_reader.documents.containers import list_members, member_content

    try:
        members = list_members(content, name) if content else None
    except InputError as error:
        return [Unpacked(name, cause=error.cause)]
    if members is None:
        return None
    unpacked = []
    for member in members:
        if isinstance(member, InputError):
            unpacked.append(Unpacked(member.file, cause=member.cause))
        elif len(inner := member_content(member)) > max_bytes:
            unpacked.append(Unpacked(member.name, cause=f"is over the limit of {max_bytes / MEGABYTE:g} MB"))
        else:
            unpacked.append(Unpacked(member.name, inner))
    limit = MAX_GROWTH * max_bytes
    if sum(len(member.content) for member in unpacked) > limit:
        return [Unpacked(name, cause=f"unpacks to over {limit / MEGABYTE:g} MB; unpack it, and add its files")]
    return unpacked
