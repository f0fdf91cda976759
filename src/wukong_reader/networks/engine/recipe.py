"""A run's settings, layer on layer: the model's own, then the recipe file, then each `--set`."""

import difflib
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from wukong_reader.datasets.folders import read_text
from wukong_reader.errors import InputError, SettingsError
from wukong_reader.networks.tasks import task_class
from wukong_reader.networks.tasks.base import Objective
from wukong_reader.settings import ModelSettings, Profile, Recipe
from wukong_reader.settings.fields import with_columns_as_table
from wukong_reader.system.strict_yaml import load_yaml

_PACKAGE = Path(__file__).parents[2]
# A wheel carries the folders inside the package; a checkout has them at its top.
SHIPPED = _PACKAGE if (_PACKAGE / "model_zoo").is_dir() else _PACKAGE.parents[1]

READING_SETTINGS = (
    *("data.order", "data.characters", "data.overlap"),
    *("qa.answer_words", "qa.abstain", "layout.least_confidence", "detect.least_confidence"),
)

# A run may be resumed with other values of these, so a checkpoint does not hold them.
FREE_ON_RESUME = (
    "fields.separator",
    "fields.decimal_mark",
    *("train.save_every", "train.batch_size", "gate.", "generated."),
    *("model.text.source", "model.image.source", "layout.source"),
)

# A trained head fits only these, so a model that is trained further on its task keeps them.
HEAD_SETTINGS = ("entities.head", "qa.match", "qa.squad", "classify.head", "classify.tanh_layer", "data.tokenise")

Settings = TypeVar("Settings", bound=BaseModel)


def model_sizes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("model_zoo/*/sizes/*.yaml"))}


def names_a_size(model: str | Path) -> bool:
    """Return whether `model` is no folder. An unknown name counts as a size, so that its error lists the sizes."""
    return (isinstance(model, str) and model in model_sizes()) or not Path(model).exists()


def shipped_recipes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("model_zoo/*/*.yaml"))}


def shipped_profiles() -> dict[str, Path]:
    return {path.stem: path for path in sorted(SHIPPED.glob("ascend_configs/*.yaml"))}


def resolve_recipe(
    model: str | ModelSettings | None,
    config: str | Path | None = None,
    overrides: Mapping[str, Any] | None = None,
    task: str | None = None,
    continued: Recipe | None = None,
) -> Recipe:
    """Return a run's settings. `model` is a size's name, or an earlier run's model, whose shapes are then kept.

    `continued` holds that run's settings, if it had the same task.
    """
    configured = _read_settings(config, shipped_recipes(), Recipe) if config else {}
    overridden = _recipe_overrides(overrides or {})
    default = (task_class(task) if task else Objective).default_size
    name = model.name if isinstance(model, ModelSettings) else model or configured.get("model.name", default)
    sizes = model_sizes()
    if name not in sizes:
        raise SettingsError(f"{name}: is neither a model folder nor one of {', '.join(sizes)}")
    earlier = flatten(continued.model_dump()) if continued else {}
    values = _size_settings(sizes[name], task) | {key: earlier[key] for key in HEAD_SETTINGS if earlier} | configured
    if isinstance(model, ModelSettings):
        # No weight's shape depends on the image's size, and a task may need a larger one.
        sized = {key: values[key] for key in values.keys() & {"model.image.size"}}
        values |= flatten(model.model_dump(exclude={"dropout"}), "model.") | sized
    return _validated(Recipe, values | overridden | {"model.name": name})


def resumed_recipe(
    recipe: Recipe, stored: Mapping[str, Any], config: str | Path | None, overrides: Mapping[str, Any]
) -> Recipe:
    """Return the settings to go on with a run that `stored` its own.

    A run that lacks some settings began under an earlier release, whose sizes and recipes may have differed. It keeps
    what it stored, and gets the old behaviour for the rest. What the user wrote still counts, so a change is refused.
    """
    kept = {key for key in setting_keys(Recipe) if not key.startswith(FREE_ON_RESUME)} - {"model.name"}
    if not stored or kept <= stored.keys():
        return recipe
    written = _written_settings(Path(config), Recipe)[0] if config and Path(config).is_file() else {}
    kept = (kept | {"gate.scorer"}) - {*written, *overrides}
    today = {key: value for key, value in flatten(recipe.model_dump()).items() if key not in kept}
    return _validated(Recipe, today | {key: stored[key] for key in kept & stored.keys()})


def _size_settings(path: Path, task: str | None) -> dict[str, Any]:
    """A size's file may start from the size that it is `like`, and hold settings for one task alone under `tasks`."""
    content = load_yaml(read_text(path))
    inherited = _size_settings(model_sizes()[content.pop("like")], task) if "like" in content else {}
    sections = content.pop("tasks", {})
    if task is None:
        return inherited | flatten(content)
    declared = task_class(task)
    return inherited | flatten(content) | dict(declared.defaults) | flatten(sections.get(declared.size_section(), {}))


def with_overrides(recipe: Recipe, overrides: Mapping[str, Any]) -> Recipe:
    return _validated(Recipe, flatten(recipe.model_dump()) | _recipe_overrides(overrides))


def reading_recipe(stored: Recipe, overrides: Mapping[str, Any]) -> Recipe:
    """Return a trained model's settings with the overrides, which must be those that apply to reading."""
    for key in _recipe_overrides(overrides):
        if key not in READING_SETTINGS:
            remedy = "; `wukong calibrate` changes it" if key.startswith(("gate.", "fields.precision")) else ""
            takes = ", ".join(("profile.*", *READING_SETTINGS))
            raise SettingsError(f"--set {key}: does not apply to reading, which takes {takes}{remedy}")
    return with_overrides(stored, overrides)


def _recipe_overrides(overrides: Mapping[str, Any]) -> dict[str, Any]:
    own = {key: value for key, value in overrides.items() if not key.startswith("profile.")}
    _check_keys(own, Recipe, "--set")
    if "model.name" in own:
        raise SettingsError("--set: choose the model with --model, not model.name")
    return own


def resolve_profile(profile: str | Path | None, overrides: Mapping[str, Any] | None = None) -> Profile:
    """Return the machine's settings, with the overrides whose keys start with `profile.`."""
    values = _read_settings(profile, shipped_profiles(), Profile) if profile else {}
    own = {key: value for key, value in (overrides or {}).items() if key.startswith("profile.")}
    overridden = {key.removeprefix("profile."): value for key, value in own.items()}
    _check_keys(overridden, Profile, "--set profile")
    return _validated(Profile, values | overridden)


def parse_assignment(assignment: str) -> tuple[str, Any]:
    """Split `KEY=VALUE`. The value stays text for its setting's type to convert, unless it is `null` or a `[list]`."""
    key, equals, value = (part.strip() for part in assignment.partition("="))
    if not equals:
        raise SettingsError(f"--set {assignment}: expected KEY=VALUE")
    if value.startswith("[") and value.endswith("]"):
        return key, [item.strip(" '\"") for item in value[1:-1].split(",") if item.strip()]
    return key, None if value == "null" else value


def _read_settings(name: str | Path, shipped: Mapping[str, Path], kind: type[BaseModel]) -> dict[str, Any]:
    """Read a recipe or a profile. It may start from the shipped one that it is `like`."""
    path = Path(name)
    if not path.is_file() and len(path.parts) == 1:
        path = shipped.get(path.name.removesuffix(".yaml"), path)
    if not path.is_file():
        raise InputError(name, f"no such file, and not one of {', '.join(shipped)}")
    values, like = _written_settings(path, kind)
    if like is not None and str(like) not in shipped:
        raise SettingsError(f"{path}: like: {like} is not one of {', '.join(shipped)}")
    return values if like is None else _read_settings(shipped[like], shipped, kind) | values


def _written_settings(path: Path, kind: type[BaseModel]) -> tuple[dict[str, Any], Any]:
    """Return a file's own settings, and what it is `like`."""
    try:
        content = load_yaml(read_text(path)) or {}
    except yaml.YAMLError as error:
        raise InputError(path, f"is not valid YAML: {error}") from error
    if not isinstance(content, dict):
        raise InputError(path, "does not hold settings as `key: value`")
    if repeated := [key for key, count in Counter(key for key, _ in _leaves(content)).items() if count > 1]:
        raise InputError(path, f"sets {repeated[0]} twice")
    values = with_columns_as_table(flatten(content), "fields.")
    like = values.pop("like", None)
    _check_keys(values, kind, str(path))
    return values, like


def flatten(values: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    return dict(_leaves(values, prefix))


def _leaves(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in values.items():
        yield from _leaves(value, f"{prefix}{key}.") if isinstance(value, dict) else [(f"{prefix}{key}", value)]


def setting_keys(kind: type[BaseModel], prefix: str = "") -> Iterator[str]:
    for name, field in kind.model_fields.items():
        if isinstance(field.annotation, type) and issubclass(field.annotation, BaseModel):
            yield from setting_keys(field.annotation, f"{prefix}{name}.")
        else:
            yield prefix + name


def _check_keys(values: Mapping[str, Any], kind: type[BaseModel], origin: str) -> None:
    known = list(setting_keys(kind))
    for key in values:
        if key not in known:
            nearest = difflib.get_close_matches(key, known, n=1, cutoff=0)[0]
            raise SettingsError(f"{origin}: unknown setting {key}; did you mean {nearest}?")


def _validated(kind: type[Settings], values: Mapping[str, Any]) -> Settings:
    nested: dict[str, Any] = {}
    for key, value in values.items():
        *sections, name = key.split(".")
        section = nested
        for part in sections:
            section = section.setdefault(part, {})
        section[name] = value
    try:
        return kind.model_validate(nested)
    except ValidationError as error:
        fault = error.errors()[0]
        given = "" if isinstance(fault["input"], dict) else f" (given: {fault['input']!r})"
        key = ".".join(map(str, fault["loc"])) or "settings"
        raise SettingsError(f"{key}: {fault['msg']}{given}") from error
