"""A head and a loss for each of pre-training's objectives."""

import math
from typing import Any

import mindspore as ms
import numpy as np
from mindspore import Tensor, nn, ops

from wukong_reader.networks.encoders import output_width, stage_channels
from wukong_reader.networks.encoders.udoc import content_width
from wukong_reader.networks.layers.all_ranks import AllRanks
from wukong_reader.networks.layers.ascend_forms import Corner
from wukong_reader.networks.layers.losses import cross_entropy_sum, smooth_l1
from wukong_reader.networks.layers.parameters import dense, filled
from wukong_reader.networks.layers.pooling import gather_positions, standardised, unit_vectors
from wukong_reader.networks.layers.pyramid import PYRAMID_CHANNELS, FinestLevel
from wukong_reader.networks.layers.roi import RoiHead
from wukong_reader.networks.layers.spatial_bias import MASKED
from wukong_reader.networks.layers.transformer import Gelu, LayerNorm
from wukong_reader.networks.tasks.pretrain.image_decoder import ImageDecoder
from wukong_reader.settings import PretrainSettings, Recipe, TextSettings

INITIAL_TEMPERATURE, MIN_TEMPERATURE = 0.07, 0.01
POSITION_AMPLITUDE, MAX_HALF_WAVES = 3, 8  # The finest sinusoid has this many half waves across the page.


class MaskedLanguage(nn.Cell):
    """BERT's masked language modelling (MLM) head. It is tied to the word table, and runs only on masked positions."""

    def __init__(self, text: TextSettings) -> None:
        super().__init__()
        self.transform, self.gelu = dense(text.hidden_size, text.hidden_size), Gelu()
        self.norm = LayerNorm(text.hidden_size, text.norm_epsilon)
        self.bias = filled(0, text.vocabulary_size)
        self.match = ops.MatMul(transpose_b=True)

    def construct(self, tokens: Tensor, places: Tensor, word_table: Tensor) -> Tensor:
        """Return the logits [B * P, V] of tokens [B, L, H] at the positions `places` [B, P]."""
        hidden = self.transform(gather_positions(tokens, places).reshape(-1, tokens.shape[-1]))
        normed = self.norm(self.gelu(hidden.astype(ms.float32)))
        logits = self.match(normed.astype(hidden.dtype), word_table.astype(hidden.dtype))
        return ops.bias_add(logits.astype(ms.float32), self.bias)


def page_similarity(own: Tensor, own_lines: Tensor, other: Tensor, other_lines: Tensor) -> Tensor:
    """Return the similarity [N, M] of pages: the mean, over a page's lines, of the best cosine in the other page.

    own [N, K, D] and other [M, K, D] are unit vectors; own_lines [N, K] and other_lines [M, K] are 0 for padding.
    """
    pages, lines, width = own.shape
    cosines = ops.MatMul(transpose_b=True)(own.reshape(-1, width), other.reshape(-1, width))
    cosines = ops.bias_add(cosines, (other_lines.reshape(-1) - 1) * 4)  # padding falls below -1, the worst real match
    nearest = ops.amax(cosines.reshape(pages, lines, -1, lines), -1)
    return (nearest * own_lines.expand_dims(-1)).sum(1) / ops.maximum(own_lines.sum(1, keepdims=True), 1)


class PositionedMap(nn.Cell):
    """Standardises each channel of a map [B, C, s, s] over the page, and adds sinusoids of each cell's x and y.

    A random backbone gives every region nearly the same features, and none that say where it is. TRC would then
    tell pages apart by a code for the whole page, if at all, and align no lines.
    """

    def __init__(self, channels: int, side: int) -> None:
        super().__init__()
        y, x = (np.mgrid[:side, :side] + 0.5) / side
        frequencies = np.pi * np.geomspace(1, MAX_HALF_WAVES, math.ceil(channels / 4))
        waves = [wave(frequency * axis) for frequency in frequencies for axis in (x, y) for wave in (np.sin, np.cos)]
        self.positions = Tensor(POSITION_AMPLITUDE * np.array([waves[:channels]]), ms.float32)

    def construct(self, maps: Tensor) -> Tensor:
        rows, channels, _, _ = maps.shape
        scaled = standardised(maps.astype(ms.float32).reshape(rows * channels, -1)).reshape(maps.shape)
        return scaled + ops.tile(self.positions, (rows, 1, 1, 1))


class TextlineContrast(nn.Cell):
    """Textline-region contrastive learning (TRC).

    A page's regions should match its own textlines better than any other page's, and the reverse.
    """

    def __init__(self, width: int, channels: int, side: int, settings: PretrainSettings) -> None:
        super().__init__()
        self.positioned = PositionedMap(channels, side) if settings.trc_positions else None
        self.roi = RoiHead(channels, settings.roi_width)
        self.region_projection = dense(settings.roi_width, settings.trc_width)
        self.text_projection = dense(width, settings.trc_width)
        self.log_scale = filled(-math.log(INITIAL_TEMPERATURE), 1)
        self.max_log_scale = -math.log(MIN_TEMPERATURE)
        self.line_numbers = Tensor(np.arange(1, settings.trc_lines + 1).reshape(1, -1, 1), ms.int32)
        self.all_ranks = AllRanks() if settings.trc_across_devices else None
        self.corner = Corner()

    def construct(self, text_stream: Tensor, maps: Tensor, line_of: Tensor, boxes: Tensor) -> tuple[Tensor, Tensor]:
        """Return unit vectors [B, K, D] of the lines' texts and of their image regions.

        `line_of` [B, L] counts from 1, and `boxes` are [B, K, 4].
        """
        members = (line_of.expand_dims(1) == self.line_numbers).astype(ms.float32)
        means = ops.bmm(members / ops.maximum(members.sum(-1, keepdims=True), 1), text_stream)
        crops = self.roi(maps if self.positioned is None else self.positioned(maps), boxes)
        regions = self.region_projection(crops).reshape(boxes.shape[0], boxes.shape[1], -1)
        return unit_vectors(self.text_projection(means)), unit_vectors(regions)

    def loss(self, texts: Tensor, regions: Tensor, lines: Tensor, across_devices: bool) -> Tensor:
        """Return the contrastive loss, summed over this device's pages that have lines.

        Only those pages' rows of the similarity matrix are computed, against every page.
        """
        pages, _, width = texts.shape
        others, first = ops.concat([texts, regions, lines.expand_dims(-1)], -1), 0  # one collective for all three
        if across_devices and self.all_ranks is not None:
            others, first = self.all_ranks(others), self.all_ranks.rank * pages
        # The split must be even, since an uneven one is made of `ops.slice`.
        other_texts, other_regions = ops.split(self.corner(others, others.shape[:2] + (2 * width,)), width, -1)
        other_lines = ops.stop_gradient(others[:, :, -1])

        scale = ops.exp(ops.minimum(self.log_scale, self.max_log_scale))
        absent = (1 - ops.amax(other_lines, 1)) * MASKED
        to_texts = page_similarity(regions, lines, other_texts, other_lines) * scale + absent
        to_regions = page_similarity(texts, lines, other_regions, other_lines) * scale + absent
        itself, present = ops.arange(first, first + pages).astype(ms.int32), ops.amax(lines, 1)
        return (cross_entropy_sum(to_texts, itself, present) + cross_entropy_sum(to_regions, itself, present)) / 2


def pixel_error_sum(decoded: Tensor, targets: Tensor, masked: Tensor) -> Tensor:
    """Return the L1 error, averaged over channels and summed over the masked pixels.

    `decoded` and `targets` are [B, 3, S, S], and `masked` is [B, S, S].
    """
    red, green, blue = ops.unstack(ops.abs(decoded - targets.astype(ms.float32) / 255), 1)
    return ((red + green + blue) * masked.astype(ms.float32)).sum() / 3  # A CPU is slow to average over an inner axis.


class PretrainingHead(nn.Cell):
    def __init__(self, recipe: Recipe) -> None:
        super().__init__()
        text, image, settings = recipe.model.text, recipe.model.image, recipe.pretrain
        # A backbone's last map has 7 x 7 cells, too few to tell textlines apart. Without an FPN, the head brings one.
        needs_pyramid = (settings.trc or settings.mrm) and not image.fpn
        channels = PYRAMID_CHANNELS if image.fpn else settings.pyramid_width
        level = 2 if image.fpn else settings.pyramid_level
        self.first_stage, side = level - 2, image.size >> level
        self.pyramid = FinestLevel(stage_channels(image)[self.first_stage :], channels) if needs_pyramid else None
        self.mlm = MaskedLanguage(text) if settings.mlm else None
        self.trc = TextlineContrast(text.hidden_size, channels, side, settings) if settings.trc else None
        widths = settings.mrm_width, settings.mrm_width // 4
        self.mrm = ImageDecoder(channels, (2**level // 4, 2, 2), widths) if settings.mrm else None
        self.tgm = dense(text.hidden_size, settings.tgm_grid**2) if settings.tgm else None
        width, stride = output_width(recipe.model), 32 if recipe.model.traits.has_stages else image.patch
        self.mim = ImageDecoder(width, [stride]) if settings.mim else None
        self.mfm = dense(width, content_width(recipe.model)) if settings.mfm else None

    def construct(self, encoding: dict[str, Any], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        """Return the losses and the outputs for validation and plots, without communicating with other devices."""
        return self._outputs(encoding, batch, False)

    def losses(self, encoding: dict[str, Any], batch: dict[str, Tensor]) -> Tensor:
        return self._outputs(encoding, batch, True)["losses"]

    def _outputs(self, encoding: dict[str, Any], batch: dict[str, Tensor], across_devices: bool) -> dict[str, Tensor]:
        maps: Any = encoding.get("maps")
        if self.pyramid is not None:
            maps = self.pyramid(encoding["stages"][self.first_stage :])
        sums, outputs = [], {}
        if self.mlm is not None:
            logits = self.mlm(encoding["tokens"], batch["mlm_places"], encoding["word_table"])
            sums.append(cross_entropy_sum(logits, batch["mlm_tokens"], batch["mlm"]))
        if self.trc is not None:
            texts, regions = self.trc(encoding["text_stream"], maps, batch["trc_line_of"], batch["trc_boxes"])
            sums.append(self.trc.loss(texts, regions, batch["trc_lines"], across_devices))
            outputs["line_texts"] = texts
            outputs["line_regions"] = regions
        if self.mrm is not None:
            decoded = self.mrm(maps)
            sums.append(pixel_error_sum(decoded, batch["mrm_pixels"], batch["mrm"]))
            outputs["decoded"] = decoded
        if self.tgm is not None:
            sums.append(cross_entropy_sum(self.tgm(encoding["tokens"]), batch["tgm_cells"], batch["tgm"]))
        if self.mim is not None:
            # A pre-trained ResNet's activations have no fixed scale.
            decoded = self.mim(standardised(maps.transpose(0, 2, 3, 1)).transpose(0, 3, 1, 2))
            sums.append(pixel_error_sum(decoded, batch["mim_pixels"], batch["mim"]))
            outputs["decoded"] = decoded
        if self.mfm is not None:
            errors = self.mfm(encoding["regions"]).astype(ms.float32) - ops.stop_gradient(encoding["content"])
            sums.append((smooth_l1(errors).mean(-1) * batch["mfm"]).sum())
        outputs["losses"] = ops.stack(sums)
        return outputs
