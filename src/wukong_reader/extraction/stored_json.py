"""JSON as an array of bytes, which is how a stack holds names."""

import json
from typing import Any

import numpy as np


def json_array(content: Any) -> np.ndarray:
    return np.frombuffer(json.dumps(content).encode(), np.uint8)


def from_json_array(array: np.ndarray) -> Any:
    return json.loads(array.tobytes())
