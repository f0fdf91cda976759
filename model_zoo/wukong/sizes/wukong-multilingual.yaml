# For Chinese and some fifty other languages, on a laptop. It has XLM-R's tokenizer.
like: wukong-small
model:
  text:
    source: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
    layers: 12
    text_layers: 6
    vocabulary_size: 250037
