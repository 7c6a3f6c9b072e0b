"""Variants of `explore`, for the ablation and for the comparison with its peers."""
