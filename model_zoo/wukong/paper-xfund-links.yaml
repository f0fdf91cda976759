# Relations (RE) on XFUND's Chinese forms, with LayoutXLM's biaffine scorer alone. Its score is gold_entity_link_f1.
# The paper gives no schedule for it, so this one is ours.
model: {name: wukong-base-zh}
data: {boxes: entity, tokenise: lines, validation: 0}
entities: {weight: 1}
links: {geometry: false, kinds: [[question, answer]]}
train: {epochs: 50, batch_size: 8, learning_rate: 3.0e-5}
