import io
from unittest.mock import patch

from wukong_reader.cli import streams
from wukong_reader.cli.scores import print_scores


def test_what_was_accepted_is_said_in_words():
    scores = {"accepted_share": 0.8, "accepted_precision": 0.975}
    scores |= {"accepted_item_share": 0.0, "accepted_item_precision": None}
    scores |= {"fields": {"total": {"f1": 0.5, "accepted_share": None}}, "protocol": {"precision": 0.95}}
    with patch.object(streams, "results", return_value=io.StringIO()) as results:
        print_scores(scores)
    printed = " ".join(results().getvalue().split())
    assert "Accepted 80.0% of the field values; 97.5% of those are right (promised: 95%)." in printed
    assert "Accepted none of the item cells" in printed and "total 0.5000 -" in printed
