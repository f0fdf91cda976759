"""Running the image backbone apart from the rest of the network, so that an image goes through it only once."""

import hashlib

import numpy as np
from mindspore import Tensor, nn

CACHED_BYTES = 1 << 28


class _Features(nn.Cell):
    def __init__(self, encoder: nn.Cell) -> None:
        super().__init__(auto_prefix=False)
        self.encoder = encoder

    def construct(self, image: Tensor) -> Tensor:
        return self.encoder.features(image)[0]


class ImageFeatures:
    """Gives the pooled features [49, C] of an image [3, S, S], from a graph of fixed shapes.

    A page's windows and questions share them. After `freeze`, so do the epochs of a run.
    """

    def __init__(self, encoder: nn.Cell) -> None:
        self._graph, self._learns = _Features(encoder), encoder.features_learn
        self._last: tuple[np.ndarray, np.ndarray] | None = None
        self._known: dict[bytes, np.ndarray] | None = None

    def freeze(self) -> bool:
        """Keep the features from now on, unless training changes them. Returns whether they are kept."""
        if self._known is None and not self._learns():
            self._known = {}
        return self._known is not None

    def __call__(self, image: np.ndarray) -> np.ndarray:
        last = self._last
        if last is None or last[0] is not image:  # Each reading makes its own array, so this never outlives a step.
            last = self._last = image, self._look_up(image)
        return last[1]

    def _look_up(self, image: np.ndarray) -> np.ndarray:
        if self._known is None:
            return self._compute(image)
        key = hashlib.sha256(image.tobytes()).digest()
        if key in self._known:
            return self._known[key]
        features = self._compute(image)
        if len(self._known) * features.nbytes < CACHED_BYTES:
            self._known[key] = features
        return features

    def _compute(self, image: np.ndarray) -> np.ndarray:
        return self._graph(Tensor(image[None])).asnumpy()[0].copy()
