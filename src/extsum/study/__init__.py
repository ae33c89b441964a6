"""A config resolved into views, fits, evaluations and contrasts."""
