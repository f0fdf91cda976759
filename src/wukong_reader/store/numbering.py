"""A stored document's pages have their numbers in the file, but a model goes by which page is the first."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from wukong_reader.results import Result
from wukong_reader.results.renumbering import renumbered


def from_one(result: Result) -> Result:
    """Return a result, which must have its pages, as that of a file of its own."""
    return _with_numbers(result, {page.number: place for place, page in enumerate(result.pages, 1)})


def as_own_file(result: Result, change: Callable[[Result], Result]) -> Result:
    """Make a change that takes the pages to be numbered from 1, and then number them as in the file again."""
    in_file = {place: page.number for place, page in enumerate(result.pages, 1)}
    return _with_numbers(change(from_one(result)), in_file)


def _with_numbers(result: Result, numbers: Mapping[int, int]) -> Result:
    if all(old == new for old, new in numbers.items()):
        return result
    pages = tuple(replace(page, number=numbers[page.number]) for page in result.pages)
    return replace(renumbered(result, numbers), pages=pages)
