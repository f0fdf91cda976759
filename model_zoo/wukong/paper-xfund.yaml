# Entities (SER) on XFUND's Chinese forms, with cell boxes. The paper gives no schedule for it, so this one is ours.
model: {name: wukong-base-zh}
data: {boxes: entity, tokenise: lines, validation: 0}
entities: {weight: 1}
links: {weight: 0}
train: {epochs: 50, batch_size: 8, learning_rate: 3.0e-5}
