from wukong_reader.page import Document
from wukong_reader.pipeline.batches import results_or_error


def test_a_file_that_exhausts_the_memory_costs_one_error_line():
    def read(file):
        if file == "dense.pdf":
            raise MemoryError
        yield Document(file=file, pages=())

    [first], [dense], [last] = (results_or_error(file, read(file)) for file in ("a.pdf", "dense.pdf", "z.pdf"))

    assert (first.file, dense.error, last.file) == (
        "a.pdf",
        "dense.pdf: there is not enough memory to read it",
        "z.pdf",
    )
