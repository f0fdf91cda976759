# SROIE, whose cells are its own textlines, from all its training receipts.
# The paper gives no schedule for it, so this one is ours.
model: {name: wukong-base}
data: {validation: 0}
entities: {weight: 1}
links: {weight: 0}
train: {epochs: 20, batch_size: 8, learning_rate: 3.0e-5}
