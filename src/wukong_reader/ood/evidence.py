"""The features and logits that OOD scorers take, and the scorers' base class."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike


@dataclass(frozen=True, eq=False)
class Evidence:
    """A model's outputs for N inputs: the `features` [N, D] that enter its last layer, and any `logits` [N, K].

    The features may be several views side by side, such as text and image. `views` are then their widths.
    """

    features: np.ndarray
    logits: np.ndarray | None = None
    views: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        for name, values in self._parts().items():
            array = np.asarray(values)
            if array.ndim != 2 or not array.shape[1] or len(array) != len(self.features):
                raise ValueError(f"{name} must have a row for each input, but have the shape {array.shape}")
            object.__setattr__(self, name, array)
        if self.views and (min(self.views) < 1 or sum(self.views) != self.features.shape[1]):
            raise ValueError(f"views must be widths that add up to {self.features.shape[1]}, and are {self.views}")

    def __len__(self) -> int:
        return len(self.features)

    def __getitem__(self, rows: np.ndarray | slice) -> "Evidence":
        return Evidence(**{name: values[rows] for name, values in self._parts().items()}, views=self.views)

    @classmethod
    def joined(cls, parts: Sequence["Evidence"]) -> "Evidence":
        """Concatenate the rows of `parts`, in order."""
        if not parts:
            return cls(np.zeros((0, 1), np.float32))
        arrays = {name: np.concatenate([part._parts()[name] for part in parts]) for name in parts[0]._parts()}
        return cls(**arrays, views=parts[0].views)

    @property
    def finite(self) -> np.ndarray:
        """A mask [N] of the inputs whose features and logits are all finite."""
        return np.all([np.isfinite(values).all(axis=1) for values in self._parts().values()], axis=0)

    def exact_logits(self) -> np.ndarray:
        if self.logits is None:
            raise ValueError("this scorer needs logits, and the evidence has only features")
        return self.logits.astype(np.float64)

    def _parts(self) -> dict[str, np.ndarray]:
        return {"features": self.features} | ({} if self.logits is None else {"logits": self.logits})


class Scorer(ABC):
    """An out-of-distribution scorer. Call `fit` on familiar (in-distribution) inputs, then `score` on others."""

    learns: ClassVar[bool] = True
    _width: int | None = None

    def fit(self, familiar: Evidence, labels: ArrayLike | None = None) -> Self:
        """Fit the scorer on familiar inputs, whose classes are `labels` [N].

        Without labels, the largest logit decides the class. Without logits either, all inputs are one class.
        """
        if not len(familiar) or not familiar.finite.all():
            raise ValueError("a scorer needs at least one familiar input, and finite values in all")
        if labels is None:
            labels = np.zeros(len(familiar)) if familiar.logits is None else familiar.logits.argmax(axis=1)
        if np.shape(labels) != (len(familiar),):
            raise ValueError(f"{len(familiar)} inputs need as many labels, not the shape {np.shape(labels)}")
        self._fit(familiar, np.unique(labels, return_inverse=True)[1])
        self._width = familiar.features.shape[1]
        return self

    def score(self, inputs: Evidence) -> np.ndarray:
        """Return the scores [N]. An input with a value that is not finite gets NaN, which passes no threshold."""
        if self.learns and inputs.features.shape[1] != self._width:
            raise ValueError(f"the scorer has not been fitted on features of width {inputs.features.shape[1]}")
        scores, finite = np.full(len(inputs), np.nan), inputs.finite
        if finite.any():
            scores[finite] = self._score(inputs if finite.all() else inputs[finite])
        return scores

    def _fit(self, familiar: Evidence, classes: np.ndarray) -> None:  # noqa: B027 (logit scorers learn nothing)
        """Fit on checked inputs. `classes` [N] count from 0, with no number left out."""

    @abstractmethod
    def _score(self, inputs: Evidence) -> np.ndarray: ...


def unit_rows(features: np.ndarray, dtype: type) -> np.ndarray:
    """L2-normalise each row. A row of zeros stays zeros."""
    lengths = np.sqrt(np.einsum("ij,ij->i", features, features, dtype=np.float64))
    rows: np.ndarray = np.empty(features.shape, dtype)
    return np.divide(features, np.where(lengths > 0, lengths, 1)[:, None], out=rows, casting="same_kind")
