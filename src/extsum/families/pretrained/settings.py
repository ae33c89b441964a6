"""The pretrained encoder's key in the config."""

from extsum.config.fields import Section, Text


class PretrainedKeys(Section):
    pretrained: Text = "sentence-transformers/all-MiniLM-L6-v2"
    """The encoder `pretrained`: a sentence-transformers model on Hugging Face, or its folder."""


SETTINGS = PretrainedKeys
