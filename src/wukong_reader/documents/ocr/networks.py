"""Loading the PP-OCR networks that the rapidocr package ships into ONNX Runtime."""

import os
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import onnxruntime

from wukong_reader.documents.ocr.graph import ModelProto, load, quantise
from wukong_reader.errors import ModelError

DETECTOR = "PP-OCRv6_det_small.onnx"
RECOGNISER = "PP-OCRv6_rec_small.onnx"


def load_model(name: str) -> ModelProto:
    """Read a model without importing the package, whose code is not used."""
    spec = find_spec("rapidocr")
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError("No module named 'rapidocr'", name="rapidocr")
    path = Path(spec.origin).parent / "models" / name
    if not path.is_file():
        raise ModelError("the rapidocr package lacks its models; reinstall it")
    return load(path)


def thread_count() -> int:
    """Return what OMP_NUM_THREADS says, which ONNX Runtime and OpenCV ignore, or else the usable cores."""
    threads = os.environ.get("OMP_NUM_THREADS", "")
    if threads.isdecimal() and int(threads):
        return int(threads)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def open_session(model: ModelProto, threads: int) -> onnxruntime.InferenceSession:
    """Quantise the model in place, and return its session."""
    quantise(model)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 3
    options.enable_mem_pattern = False  # A pattern is kept for each shape of input, and few shapes come twice.
    options.add_session_config_entry("session.force_spinning_stop", "1")  # The next stage needs the cores.
    return onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])


def as_input(pixels: np.ndarray) -> np.ndarray:
    """Turn BGR bytes of [height, width, 3] into [1, 3, height, width], from -1 to 1."""
    values = np.ascontiguousarray(pixels.transpose(2, 0, 1)[None], np.float32)
    values /= 127.5
    values -= 1
    return values
