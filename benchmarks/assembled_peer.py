"""What a user would put together: RapidOCR with its defaults, then transformers' LayoutLMv3-base, with random weights.

python benchmarks/assembled_peer.py FOLDER

A PDF's own text is used where it has any. The last line gives the seconds of each stage, as JSON.
"""

import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pypdfium2
import torch
from huggingface_hub import hf_hub_download
from PIL import Image
from rapidocr import RapidOCR
from transformers import LayoutLMv3Config, LayoutLMv3ForTokenClassification, LayoutLMv3TokenizerFast

Line = tuple[str, tuple[float, float, float, float]]  # The box is in fractions of the page.
SECONDS: dict[str, float] = Counter()  # type: ignore[assignment]


@contextmanager
def stage(name: str) -> Iterator[None]:
    began = time.perf_counter()
    yield
    SECONDS[name] += time.perf_counter() - began


def pages_of(file: Path) -> Iterator[tuple[Image.Image, list[Line]]]:
    if file.suffix != ".pdf":
        yield Image.open(file).convert("RGB"), []
        return
    for page in pypdfium2.PdfDocument(file):
        text, (width, height) = page.get_textpage(), page.get_size()
        boxes = [text.get_rect(index) for index in range(text.count_rects())]
        places = [(x0 / width, 1 - y1 / height, x1 / width, 1 - y0 / height) for x0, y0, x1, y1 in boxes]
        lines = [(text.get_text_bounded(*box), place) for box, place in zip(boxes, places, strict=True)]
        yield page.render(1 if lines else 2).to_pil().convert("RGB"), lines


def recognised(ocr: Any, image: Image.Image) -> list[Line]:
    found = ocr(image)
    quads = found.boxes / image.size if found.txts else []
    return [(text, (*quad.min(0), *quad.max(0))) for text, quad in zip(found.txts or (), quads, strict=True)]


def tags_of(network: Any, tokenizer: Any, image: Image.Image, lines: list[Line]) -> list[list[int]]:
    words = [word for text, _ in lines for word in text.split()]
    boxes = [np.clip(np.array(box) * 1000, 0, 1000).astype(int).tolist() for text, box in lines for _ in text.split()]
    if not words:
        return []
    windows = tokenizer(words, boxes=boxes, truncation=True, max_length=512, stride=128, return_overflowing_tokens=True)
    pixels = torch.from_numpy(np.array(image.resize((224, 224)))).permute(2, 0, 1)[None] / 127.5 - 1
    with torch.inference_mode():
        return [
            network(torch.tensor([ids]), bbox=torch.tensor([box]), pixel_values=pixels).logits.argmax(-1)[0].tolist()
            for ids, box in zip(windows["input_ids"], windows["bbox"], strict=True)
        ]


def main() -> None:
    ocr = RapidOCR()
    tokenizer = LayoutLMv3TokenizerFast(
        *(hf_hub_download("FacebookAI/roberta-base", it) for it in ("vocab.json", "merges.txt"))
    )
    network = LayoutLMv3ForTokenClassification(LayoutLMv3Config(max_position_embeddings=514, num_labels=7)).eval()
    for file in sorted(Path(sys.argv[1]).iterdir()):
        with stage("load"):
            pages = list(pages_of(file))
        for image, lines in pages:
            with stage("OCR"):
                lines = lines or recognised(ocr, image)
            with stage("predict"):
                print(json.dumps(tags_of(network, tokenizer, image, lines)))
    print(json.dumps(SECONDS))


if __name__ == "__main__":
    main()
