# SROIE with wukong-small. It has over three times FUNSD's pages, and four easy labels, so few epochs suffice.
model: {name: wukong-small}
data: {lengths: [256, 320, 512]}
train: {epochs: 3}
