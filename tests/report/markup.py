"""Reading a report back."""

from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder


class StrictParser(HTMLParser):
    """Builds a tree, and fails on a tag that is left open."""

    def __init__(self):
        super().__init__()
        self.builder, self.open = TreeBuilder(), []

    def handle_starttag(self, tag, attrs):
        self.builder.start(tag, dict(attrs))
        self.open.append(tag)
        if tag in ("meta", "input", "br", "img"):
            self.handle_endtag(tag)

    def handle_endtag(self, tag):
        assert self.open.pop() == tag
        self.builder.end(tag)

    def handle_data(self, data):
        if self.open:
            self.builder.data(data)


def parse(path):
    parser = StrictParser()
    parser.feed(path.read_text(encoding="utf-8"))
    assert not parser.open
    return parser.builder.close()


def text(element):
    return " ".join("".join(element.itertext()).split())


def rows(table):
    return [[text(cell) for cell in row] for row in table.find("tbody")]


def boxes(group):
    return [tuple(float(rect.get(name)) for name in ("x", "y", "width", "height")) for rect in group.iter("rect")]
