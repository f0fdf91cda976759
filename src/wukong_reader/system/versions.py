"""Everything that users store carries a format version, so that later releases can open it."""

from wukong_reader.errors import ModelError


def check_version(file: object, found: object, newest: int) -> None:
    if not isinstance(found, int) or found < 1:
        raise ModelError(f"{file}: is damaged: it has no format version")
    if found > newest:
        raise ModelError(f"{file}: has format version {found}, and this release reads up to {newest}; upgrade it")
