# CORD with the paper's cell boxes. The paper gives no schedule for it, so this one is ours.
model: {name: wukong-base}
data: {boxes: entity}
entities: {weight: 1}
links: {weight: 0}
train: {epochs: 20, batch_size: 8, learning_rate: 5.0e-5}
