# XFUND. Its forms take two or three windows each, so few epochs suffice.
model: {name: wukong-multilingual}
data: {lengths: [352, 512], overlap: 64}
train: {epochs: 2}
