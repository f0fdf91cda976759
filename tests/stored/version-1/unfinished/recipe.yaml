data:
  lengths: [32]
  overlap: 8
  validation: 0
  augment: {split_lines: 0.5, merge_lines: 0.5, reorder: 0.5, jitter: 0.5, shift_picture: 0.5, hide_tokens: 0.1}
train: {max_steps: 10, save_every: 4, batch_size: 2, freeze: [image, boxes]}
