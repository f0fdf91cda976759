# Layout from DETR's weights for COCO, with its learned queries. It needs many thousands of pages.
model:
  image: {source: facebook/detr-resnet-50, backbone: resnet50, size: 896}
layout: {source: facebook/detr-resnet-50, proposals: false}
train: {epochs: 10, batch_size: 4, learning_rate: 1.0e-5, new_rate_factor: 10, weight_decay: 1.0e-4, freeze: [early_image]}
