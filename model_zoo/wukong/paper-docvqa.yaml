# DocVQA. The paper gives no schedule for it, so this one is ours.
model: {name: wukong-base}
train: {epochs: 10, batch_size: 8, learning_rate: 3.0e-5}
