# For a model that will read scans with a different OCR engine from the one that its labels were made on.
# Every page is seen twice an epoch: with its given words, and with the built-in OCR's.
data:
  words: both
  augment: {split_lines: 0.2, merge_lines: 0.2, reorder: 0.25, jitter: 0.3, reframe: 1.0}
