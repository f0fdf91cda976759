# FUNSD with the paper's cell boxes, which are the gold entities. The paper gives no schedule for it, so this one is ours.
model: {name: wukong-base}
data: {boxes: entity}
train: {epochs: 50, batch_size: 8, learning_rate: 3.0e-5}
