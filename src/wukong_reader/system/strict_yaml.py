"""Reading YAML in which a repeated key is an error. PyYAML alone keeps the last value, and drops the first."""

from typing import Any

import yaml


class _UniqueKeys(yaml.composer.Composer):
    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node = super().compose_mapping_node(anchor)
        lines: dict[str, int] = {}
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            line = key.start_mark.line + 1
            if key.value in lines:
                raise yaml.YAMLError(f"the key {key.value} is given twice, on lines {lines[key.value]} and {line}")
            lines[key.value] = line
        return node


class _TypedLoader(_UniqueKeys, yaml.SafeLoader):
    pass


class _TextLoader(_UniqueKeys, yaml.BaseLoader):
    pass


def load_yaml(content: str | bytes, typed: bool = True) -> Any:
    """Parse one document, or raise `yaml.YAMLError`. Unless it is `typed`, every scalar stays a string."""
    return yaml.load(content, _TypedLoader if typed else _TextLoader)
