"""Networks that turn a batch into an encoding."""

from collections.abc import Callable

from mindspore import nn

from wukong_reader.networks.encoders.backbones import BackboneEncoder, stage_channels
from wukong_reader.networks.encoders.bert import BertEncoder
from wukong_reader.networks.encoders.layoutlmv3 import LayoutLmV3Encoder
from wukong_reader.networks.encoders.longformer import LongformerEncoder
from wukong_reader.networks.encoders.udoc import UdocEncoder
from wukong_reader.networks.encoders.vit import VitEncoder
from wukong_reader.networks.encoders.wukong import WukongEncoder
from wukong_reader.networks.encoders.wukong_text import WukongTextEncoder
from wukong_reader.settings import ModelSettings


def _wukong(settings: ModelSettings) -> WukongEncoder | WukongTextEncoder:
    return WukongTextEncoder(settings) if settings.text_only else WukongEncoder(settings)


ENCODERS: dict[str, Callable[[ModelSettings], nn.Cell]] = {
    "wukong": _wukong,
    "bert": BertEncoder,
    "longformer": LongformerEncoder,
    "layoutlmv3": LayoutLmV3Encoder,
    "udoc": UdocEncoder,
    "resnet": BackboneEncoder,
    "swin": BackboneEncoder,
    "vit": VitEncoder,
}


def output_width(settings: ModelSettings) -> int:
    """Return the hidden size of an encoding's `tokens`, which is also that of each view in its `pooled`."""
    if settings.traits.by_line:
        return settings.region.width
    return settings.text.hidden_size if settings.traits.reads_text else stage_channels(settings.image)[-1]
