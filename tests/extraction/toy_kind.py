"""A whole kind of value."""

import re

from wukong_reader.schema.kinds import ValueKind


class TimeKind(ValueKind):
    """A time of day, such as 9h05, whose value is 09:05."""

    name = "time"

    def parse(self, text, locale):
        parts = re.fullmatch(r"(\d\d?)[h:](\d\d)", text)
        return f"{parts[1]:0>2}:{parts[2]}" if parts else None
