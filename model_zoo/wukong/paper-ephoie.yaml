# EPHOIE, whose cells are its own textlines, from all its training pages.
# The paper gives no schedule for it, so this one is ours.
model: {name: wukong-base-zh}
data: {tokenise: lines, validation: 0}
entities: {weight: 1}
links: {weight: 0}
train: {epochs: 30, batch_size: 8, learning_rate: 3.0e-5}
