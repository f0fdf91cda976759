# FUNSD with the paper's cell boxes, which are the gold entities: BIO tags alone, learned from all 149 training forms.
# The paper gives no schedule for it, so this one is ours.
model: {name: wukong-base}
data: {boxes: entity, validation: 0}
entities: {weight: 1}
links: {weight: 0}
train: {epochs: 50, batch_size: 8, learning_rate: 3.0e-5}
