# Random weights and a tokenizer trained on the data: for fields, tests and the demo, with no download.
model:
  text: {layers: 2, text_layers: 1, hidden_size: 96, heads: 4, intermediate_size: 192, vocabulary_size: 2000}
  image: {backbone: tiny}
  polar_bias: true
  local_geometry: true
  word_shape: true
data:
  lengths: [192, 512]
  augment: {hide_tokens: 0.1}
train:
  epochs: 3
  batch_size: 4
  learning_rate: 2.0e-3
  bias_rate_factor: 10
  freeze: [boxes]
pretrain: {pyramid_width: 32, roi_width: 32, trc_width: 32, trc_lines: 32}
tasks:
  fields:
    data: {lengths: [384], overlap: 48}
    train: {epochs: 6}
  classify:
    data: {lengths: [64], overlap: 0}
    train: {epochs: 10}
  layout:
    data: {lengths: [192]}
    layout: {proposals: true, width: 64, heads: 4, intermediate_size: 128, decoder_layers: 2}
  pretrain:
    data: {lengths: [192]}
    train: {learning_rate: 1.0e-4, freeze: []}
