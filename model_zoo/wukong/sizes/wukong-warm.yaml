# A larger model for when you do no pre-training: LayoutLM supplies box embeddings learned on scanned pages.
model:
  text:
    source: microsoft/layoutlm-base-uncased
    layers: 12
    text_layers: 6
    hidden_size: 768
    heads: 12
    intermediate_size: 3072
    vocabulary_size: 30522
    norm_epsilon: 1.0e-12
  image: {source: timm/resnet50.a1_in1k, backbone: resnet50}
  polar_bias: true
  local_geometry: true
  word_shape: true
data:
  lengths: [224, 336, 512]
  augment: {reframe: 1.0, jitter: 0.3, hide_tokens: 0.05}
train:
  epochs: 8
  batch_size: 2
  learning_rate: 5.0e-5
  new_rate_factor: 10
  bias_rate_factor: 200
  freeze: [words, boxes, image]
tasks:
  qa:
    train: {epochs: 2, batch_size: 4}
  layout:
    model: {image: {size: 672}}
    data: {lengths: [512], augment: {reframe: 0, jitter: 0}}  # words must stay aligned with the image
    layout: {proposals: true, queries: 200, intermediate_size: 1024, decoder_layers: 3}
  pretrain:
    data: {lengths: [512]}
    train: {batch_size: 4, freeze: []}
