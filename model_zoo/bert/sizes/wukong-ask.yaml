# Answers questions with no training. Its layout additions start at zero, so it begins as its source, answer layer and all.
like: roberta
model:
  text: {source: deepset/roberta-base-squad2}
  local_geometry: true
  word_shape: true
data: {boxes: line}
train: {freeze: [words]}
tasks:
  qa:
    qa: {squad: true}
    data: {lengths: [192, 288, 384], overlap: 96, order: keys}
    train: {epochs: 1}
