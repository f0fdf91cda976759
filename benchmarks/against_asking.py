"""CPU time for a born-digital page with the model loaded: wukong-invoice, and wukong-ask asked for the same fields.

python benchmarks/against_asking.py invoices/ --files 5
"""

import argparse
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from wukong_reader import Reader
from wukong_reader.documents.load import load_document

ONE_THREAD = {"profile.threads": 1}


def seconds_a_page(reader: Reader, files: list[Path]) -> float:
    reader.read(files[0])
    began = time.process_time()
    for file in files[1:]:
        reader.read(file)
    return (time.process_time() - began) / (len(files) - 1)


def is_one_digital_page(file: Path) -> bool:
    return [bool(page.words) for page in load_document(file, "never").pages] == [True]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=5)
    arguments = parser.parse_args()
    # The first file is not timed.
    files = list(islice(filter(is_one_digital_page, sorted(arguments.folder.glob("*.pdf"))), arguments.files + 1))
    shipped = Reader.load("wukong-invoice", settings=ONE_THREAD)
    assert shipped.schema
    with TemporaryDirectory() as folder:
        schema = Path(folder) / "fields.yaml"
        listed = "".join(f"  {field.name}: {field.type}\n" for field in shipped.schema.fields)
        schema.write_text(f"fields:\n{listed}", encoding="utf-8")
        asking = Reader.load("wukong-ask", settings=ONE_THREAD, schema=schema)
    ours = seconds_a_page(shipped, files)
    theirs = seconds_a_page(asking, files)
    print(f"wukong-invoice {ours:.3f} s a page, with line items; wukong-ask {theirs:.2f} s: {theirs / ours:.0f}x")


if __name__ == "__main__":
    main()
