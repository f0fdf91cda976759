"""Reading a stack of version 1. It had two fixed sources, and its trees knew their features only by position."""

from typing import Any

from wukong_reader.extraction.evidence.base import Arrays

_CHOICE = """
    score.joint score.linear.log score.encoder.log score.linear.odds score.encoder.odds score.is_none
    rank margin slot kind none
"""
_DESCRIBED = """
    length digits letters stray_marks has_cents cut_before cut_after left top right page words lines parse number
    linear.logit linear.whole encoder.is_encoded encoder.start encoder.end encoder.inside encoder.mean_inside
"""
_COLUMN = "numbers_above numbers_below is_column_sum is_column_term repeats_below"
_ROW = "numbers_left numbers_right is_row_product repeats_in_row"
_FEATURES = {
    "fields": f"""
        {_CHOICE} {_DESCRIBED} places pages spelling_share best_place second_place
        over_field_0 over_field_1 over_field_2 {_COLUMN} pair_sums pair_differences
        larger_numbers is_other_field is_anchor share_of_table_0
    """,
    "anchors": f"""
        score.joint score.linear.row encoder.start encoder.end encoder.last_inside score.below_best rank other_rows
        rows_above rows_below rows_beside rows_unaligned rows_equal row_just_above row_just_below gap_above gap_below
        is_field fields_above fields_below encoder.cell_beside is_total adds_up_with adds_up_without
        {_COLUMN} {_ROW} {_DESCRIBED}
    """,
    "cells": f"""
        {_CHOICE} rows others_filled {_ROW} {_DESCRIBED}
        top_offset bottom_offset gap_to_anchor reach_to_anchor anchors_covered anchors_crossed
        lines_after_earlier_row lines_before_later_row lines_up lines_down lines_beside lines_over_table
        lines_under_table completes_product equals_anchor left_agrees right_agrees shares_words
    """,
}


def upgraded(stored: Arrays) -> tuple[Arrays, dict[str, Any]]:
    """Return the arrays under today's names, and the names of the sources and features."""
    arrays = {**stored, "anchors": stored["anchor"]}
    arrays |= {f"sources.linear.{name}": stored[name] for name in stored if name.startswith(("words.", "spans."))}
    uses_encoder = bool(stored["uses_encoder"][0])
    names = {
        "sources": ["linear"] if uses_encoder else ["linear", "encoder"],
        "supplied": ["encoder"] if uses_encoder else [],
        "features": {stage: listed.split() for stage, listed in _FEATURES.items()},
    }
    return arrays, names
