"""An encoder's features, with no weights."""

from mindspore import Tensor, nn, ops

from wukong_reader.layers.pooling import masked_mean, unit_vectors


class FeatureHead(nn.Cell):
    """The mean token, and with equal weight the mean image token. No loss has taught the start token to sum up."""

    def construct(self, encoding: dict[str, Tensor], batch: dict[str, Tensor]) -> dict[str, Tensor]:
        tokens, content = encoding.get("tokens"), encoding.get("content")
        if content is not None:  # what comes after it may never have been trained
            return {"features": unit_vectors(masked_mean(content, batch["region_mask"]))}
        features = unit_vectors(encoding["pooled"] if tokens is None else masked_mean(tokens, batch["mask"]))
        image = encoding.get("image_stream")
        if image is not None:
            features = ops.concat([features, unit_vectors(image.mean(1)) * batch["has_image"].reshape(-1, 1)], 1)
        return {"features": features}
