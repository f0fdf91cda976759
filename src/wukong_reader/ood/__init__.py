"""Out-of-distribution scores for any model, on NumPy arrays. A higher score always means more familiar."""

from wukong_reader.ood.conformal import conformal_threshold, p_values
from wukong_reader.ood.evidence import Evidence, Scorer
from wukong_reader.ood.scorers import make_scorer
from wukong_reader.ood.separation import separation

__all__ = ["Evidence", "Scorer", "conformal_threshold", "make_scorer", "p_values", "separation"]
