"""Making the int8 ONNX export of `wukong-ask`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from wukong_reader.datasets.skipped import Skipped
from wukong_reader.datasets.splits import Splits
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.workflows.ask_model import ON_CPU, write_weights
from wukong_reader.workflows.export.run import run_export


def write_export(name: str, folder: Path) -> None:
    """Fill an empty folder with an export of the size `name` as it starts."""
    with TemporaryDirectory(dir=folder.parent) as scratch:
        write_weights(name, Path(scratch))
        source = ModelFolder(scratch)
        no_data = Splits([], source.description.recipe.data, Skipped())
        run_export(source, None, folder, "onnx", True, no_data, ON_CPU)
