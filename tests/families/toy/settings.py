from extsum.config.fields import Count, Section


class ToySection(Section):
    smoothing: Count = 4
    """How many times each word counts as seen outside a summary."""


class ToyKeys(Section):
    toy: ToySection = ToySection()


SETTINGS = ToyKeys
