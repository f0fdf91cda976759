"""The zero-shot head, which has no weights and returns pooled encoder features."""

from mindspore import Tensor, nn, ops

from wukong_reader.networks.layers.pooling import masked_mean, unit_vectors


class FeatureHead(nn.Cell):
    """Returns the mean token and, with equal weight, the mean image token.

    The start token is not used, because no loss has trained it to summarise the page.
    """

    def construct(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        tokens, content = encoding.get("tokens"), encoding.get("content")
        if content is not None:  # the layers after `content` may never have been trained
            return {"features": unit_vectors(masked_mean(content, batch["region_mask"]))}
        features = unit_vectors(encoding["pooled"] if tokens is None else masked_mean(tokens, batch["mask"]))
        image = encoding.get("image_stream")
        if image is not None:
            features = ops.concat([features, unit_vectors(image.mean(1)) * batch["has_image"].reshape(-1, 1)], 1)
        return {"features": features}
