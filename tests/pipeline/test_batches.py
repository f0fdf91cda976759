from wukong_reader.page import Document
from wukong_reader.pipeline.batches import read_each


def test_a_file_that_exhausts_the_memory_costs_one_error_line():
    def read(file):
        if file == "dense.pdf":
            raise MemoryError
        return Document(file=file, pages=())

    first, dense, last = read_each(["a.pdf", "dense.pdf", "z.pdf"], read)

    assert (first.file, dense.error, last.file) == (
        "a.pdf",
        "dense.pdf: there is not enough memory to read it",
        "z.pdf",
    )
