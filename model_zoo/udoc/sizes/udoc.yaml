# UDoc with text, image and position. The other variants start from these settings.
model:
  family: udoc
  text: {source: sentence-transformers/all-MiniLM-L6-v2, layers: 6, hidden_size: 384, heads: 12, intermediate_size: 1536, vocabulary_size: 30522, norm_epsilon: 1.0e-12}
  image: {source: microsoft/resnet-50, backbone: resnet50, size: 448}
  relative_bias: false
  polar_bias: true
  local_geometry: true
  word_shape: true
data: {lengths: [320, 512]}
train: {epochs: 3, batch_size: 1, learning_rate: 5.0e-5, new_rate_factor: 30, bias_rate_factor: 400, freeze: [text, image]}
pretrain: {mlm: 0, trc: 0, mrm: 0, tgm: 0, mfm: 1}
tasks:
  classify:
    model: {image: {size: 224}}
    data: {lengths: [512]}
    train: {epochs: 5, batch_size: 4, new_rate_factor: 20}
  pretrain:
    model: {image: {size: 224}}
