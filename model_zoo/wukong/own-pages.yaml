# Pre-training on a few hundred unlabelled pages like those that the model will read, for when few have labels.
# Masked words keep their boxes, so the model learns which kind of word belongs at which place in a form.
model: {name: wukong-tiny}
train: {max_steps: 1250, batch_size: 4, learning_rate: 2.0e-3, freeze: [boxes, image]}
pretrain: {mlm: 1, trc: 0, mrm: 0, tgm: 0, mlm_tokens: 0.3, mlm_keeps_boxes: true}
