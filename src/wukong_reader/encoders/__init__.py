"""Networks that turn a batch into an encoding."""

from wukong_reader.encoders.bert import BertEncoder
from wukong_reader.encoders.wukong import WukongEncoder

ENCODERS = {"wukong": WukongEncoder, "bert": BertEncoder}
