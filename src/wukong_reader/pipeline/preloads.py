"""What a new worker imports while its parent is still listing the files. The parent only names these functions."""


def for_reading() -> None:
    import wukong_reader.documents.containers
    import wukong_reader.pipeline.loading  # noqa: F401


def for_loading() -> None:
    import wukong_reader.documents.containers
    import wukong_reader.documents.load  # noqa: F401


def for_pdf_pages() -> None:
    import wukong_reader.documents.pdf.pages  # noqa: F401
