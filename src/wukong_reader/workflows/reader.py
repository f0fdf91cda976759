"""The public `Reader`. It is here because opening a model by its name may have to make that model first."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from wukong_reader.pipeline.reader import Reader as FolderReader
from wukong_reader.workflows.named_models import folder_to_read


class Reader(FolderReader):
    """Make one with `Reader.load`, and keep it. A model that runs in MindSpore compiles a graph for its first page."""

    @classmethod
    def load(
        cls,
        folder: str | Path,
        *,
        profile: str | Path | None = None,
        settings: Mapping[str, Any] | None = None,
        schema: str | Path | None = None,
    ) -> Self:
        """Open a model folder, or "wukong-ask". A question model fills the fields in the file `schema`.

        `settings` are those of `wukong read --set`, such as `{"profile.threads": 2}`.
        """
        path = folder_to_read(folder, profile, settings or {})
        return super().load(path, profile=profile, settings=settings, schema=schema)
