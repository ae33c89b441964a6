"""The extractors of Kedzie et al. on the vectors of a frozen, pretrained sentence encoder."""
