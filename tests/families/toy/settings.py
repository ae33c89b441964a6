from extsum.config.fields import Count, Section


class ToySection(Section):
    hidden: Count = 4
    """The size of the hidden layer."""


class ToyKeys(Section):
    toy: ToySection = ToySection()


SETTINGS = ToyKeys
