"""Every relative link in the Markdown files leads to a file, and to a heading in it if it names one."""

import re
from collections import Counter
from pathlib import Path

CHECKOUT = Path(__file__).parents[1]
PATTERNS = ("*.md", "docs/**/*.md", "model_zoo/**/*.md", "ascend_configs/**/*.md")


def prose(page: Path) -> str:
    return re.sub(r"^ *```.*?^ *```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)


def anchors(page: Path) -> set[str]:
    """Name the headings as GitHub does, which numbers those that repeat."""
    headings = re.findall(r"^#+ (.+)$", prose(page), re.MULTILINE)
    counts = Counter(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {f"{name}-{number}" if number else name for name, count in counts.items() for number in range(count)}


def resolves(page: Path, link: str) -> bool:
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_every_relative_link_and_anchor_resolves():
    pages = [page for pattern in PATTERNS for page in CHECKOUT.glob(pattern)]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!\w+:)([^)\s]+)\)", prose(page))]

    broken = [f"{page.relative_to(CHECKOUT)}: {link}" for page, link in links if not resolves(page, link)]

    assert links
    assert broken == []
