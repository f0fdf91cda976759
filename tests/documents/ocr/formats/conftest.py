import json

import pytest

from wukong_reader.documents.ocr.formats import read_ocr


@pytest.fixture
def read(tmp_path):
    def read(content, *arguments):
        path = tmp_path / "ocr.txt"
        path.write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")
        return read_ocr(path, *arguments)

    return read
