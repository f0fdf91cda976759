"""One small page, written in the layout of each public set."""

import json

from PIL import Image

BOXES = {
    "Name:": [10, 10, 60, 20],
    "Zoë": [65, 10, 95, 20],
    "Byron": [100, 10, 150, 20],
    "Total:": [10, 50, 70, 60],
    "9.00": [200, 50, 240, 60],
    "Thanks": [10, 90, 70, 100],
}
LINES = [["Name:", "Zoë", "Byron"], ["Total:"], ["9.00"], ["Thanks"]]
CELLS = [
    ("question", ["Name:"]),
    ("answer", ["Zoë", "Byron"]),
    ("question", ["Total:"]),
    ("answer", ["9.00"]),
    ("other", ["Thanks"]),
]
LINKS = [[0, 1], [2, 3], [2, 4]]
SIZE = (300, 120)


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if content is None:
        Image.new("L", SIZE, 255).save(path)
    else:
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False, indent=1)
        path.write_text(text, encoding="utf-8")
    return path


def edit(path, change):
    content = json.loads(path.read_text(encoding="utf-8"))
    change(content)
    save(path, content)


def write_funsd(root, names=("a",), cells=CELLS, folder="training_data"):
    form = [
        {
            "id": id,
            "label": label,
            "words": [{"text": text, "box": BOXES[text]} for text in texts],
            "linking": [link for link in LINKS if id in link],
        }
        for id, (label, texts) in enumerate(cells)
    ]
    for name in names:
        save(root / folder / "annotations" / f"{name}.json", {"form": form})
        save(root / folder / "images" / f"{name}.png", None)
    return root


def write_ec_funsd(root, names=("a",), split="train"):
    ids = {text: 100 + place for place, text in enumerate(BOXES)}
    content = {
        "img": {"width": SIZE[0], "height": SIZE[1]},
        "document": [
            {"text": " ".join(line), "words": [{"id": ids[text], "text": text, "box": BOXES[text]} for text in line]}
            for line in LINES
        ],
        "label_entities": [
            {"entity_id": id, "label": label, "word_idx": [ids[text] for text in texts]}
            for id, (label, texts) in enumerate(CELLS[:4])
        ],
        "label_linkings": LINKS[:2],
    }
    for name in names:
        save(root / "jsons" / f"{name}.json", content)
        save(root / "images" / f"{name}.png", None)
    save(root / f"data.{split}.txt", "".join(f"{name}.json\n" for name in names))
    return root


def write_sroie(root, names=("a",), split="train"):
    rows = ""
    for line in LINES:
        x0, y0, x1, y1 = *BOXES[line[0]][:2], *BOXES[line[-1]][2:]
        rows += f"{x0},{y0},{x1},{y0},{x1},{y1},{x0},{y1},{' '.join(line)}\n"
    for name in names:
        save(root / split / "box" / f"{name}.txt", rows)
        save(root / split / "entities" / f"{name}.txt", {"company": "Zoë Byron", "total": "9.00", "date": ""})
        save(root / split / "img" / f"{name}.jpg", None)
    return root
