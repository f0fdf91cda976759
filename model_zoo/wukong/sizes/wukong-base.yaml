# The paper's base model.
model:
  text:
    source: FacebookAI/roberta-base
    layers: 12
    text_layers: 6
    hidden_size: 768
    heads: 12
    intermediate_size: 3072
    vocabulary_size: 50265
  # No source: the paper's PubLayNet Mask R-CNN is not on the hub. Name ResNeXt weights in model.image.source.
  image: {backbone: resnext101_32x8d, fpn: true}
tasks:
  layout:
    model: {image: {size: 896}}
    data: {lengths: [512]}
