"""The traits of each encoder family. Settings, batches and tasks check these traits, and not the family's name."""

from typing import NamedTuple

RESNETS = ("tiny", "resnet18", "resnet34", "resnet50", "resnet101", "resnext101_32x8d")


class Family(NamedTuple):
    losses: tuple[str, ...]  # the objectives that can pre-train it
    options: tuple[str, ...] = ()  # the entries of `OPTIONS` that it supports
    backbones: tuple[str, ...] = ()  # what `model.image.backbone` may be
    reads_text: bool = True  # its encoding has `tokens`
    sees_image: bool = True
    has_stages: bool = False  # its encoding has the backbone's maps at strides 4 to 32
    fuses_grid: bool = False  # it has 7 x 7 image tokens from before and after fusion, and pools three views
    by_line: bool = False  # it reads each textline as a sentence of its own
    any_length: bool = True  # one graph can serve rows of every length, which export needs
    end_box: int = 1000  # the end token's box coordinates, as its published weights expect them


GEOMETRY = ("polar_bias", "local_geometry", "word_shape")
BY_WORD = ("whole_words", "gap_bias", "word_facts", "text_only")
OPTIONS = ("relative_bias", *GEOMETRY, *BY_WORD, "adapter")
FAMILIES = {
    "wukong": Family(
        ("mlm", "trc", "mrm", "tgm"), ("relative_bias", *GEOMETRY, *BY_WORD), RESNETS, has_stages=True, fuses_grid=True
    ),
    "bert": Family(("mlm", "tgm"), ("adapter", "local_geometry", "word_shape"), sees_image=False),
    "longformer": Family(("mlm", "tgm"), ("adapter",), sees_image=False, any_length=False),
    "layoutlmv3": Family(("mlm", "tgm"), end_box=0),
    "udoc": Family(("mfm",), GEOMETRY, (*RESNETS, "swin"), by_line=True, any_length=False),
    "resnet": Family(("mim",), backbones=RESNETS, reads_text=False, has_stages=True),
    "swin": Family(("mim",), backbones=("swin",), reads_text=False, has_stages=True),
    "vit": Family(("mim",), backbones=("vit",), reads_text=False),
}
