"""What a parent process can know of the device, without importing MindSpore."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

_DEVICES = Path("/dev")


def portable_settings(profile: str | Path | None, settings: Mapping[str, Any]) -> Mapping[str, Any]:
    """Return the settings with the profile's among them, so that its file need not be on a cluster's nodes."""
    if not profile and not settings:
        return settings
    from wukong_reader.networks.engine.recipe import resolve_profile

    chosen = resolve_profile(profile, settings).model_dump(exclude_defaults=True)
    own = {key: value for key, value in settings.items() if not key.startswith("profile.")}
    return own | {f"profile.{key}": value for key, value in chosen.items()}


def may_use_npu(settings: Mapping[str, Any]) -> bool:
    """Go by the driver's device files, since asking MindSpore would take seconds."""
    device = settings.get("profile.device", "auto")
    return device == "ascend" or (device == "auto" and any(_DEVICES.glob("davinci*")))
