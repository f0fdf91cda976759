"""An exported model in ONNX Runtime, which needs no MindSpore."""

import onnxruntime

from wukong_reader.errors import SettingsError
from wukong_reader.networks.batching.builder import Arrays
from wukong_reader.networks.batching.windows import Window
from wukong_reader.networks.engine.folder import ModelFolder
from wukong_reader.networks.engine.reading import ReadingModel
from wukong_reader.settings import Profile, Recipe


class OnnxModel(ReadingModel):
    def __init__(self, folder: ModelFolder, recipe: Recipe, profile: Profile) -> None:
        if profile.device == "ascend":
            raise SettingsError(f"{folder.path}: is ONNX, which runs on the CPU; Ascend needs --format mindir")
        super().__init__(folder.description.task, recipe, folder.description.labels, folder.vocabulary())
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = profile.threads or 0, 3
        options.add_session_config_entry("session.force_spinning_stop", "1")  # Between pages, OCR needs the cores.
        self.session = onnxruntime.InferenceSession(folder.graph(), options, ["CPUExecutionProvider"])
        self.inputs = [it.name for it in self.session.get_inputs()]
        self.names = [it.name for it in self.session.get_outputs()]

    def length_for(self, window: Window) -> int:
        """Nothing is compiled, so nothing is padded."""
        return window.end + 1

    def read_row(self, row: Arrays) -> Arrays:
        outputs = self.session.run(None, {name: row[name][None] for name in self.inputs})
        return {name: values[0] for name, values in zip(self.names, outputs, strict=True)}
