"""Kinds of summariser. Each folder has `family.py`, and `settings.py` if it adds config keys."""

FAMILIES = {
    "baselines": "extsum.families.baselines",
    "oracles": "extsum.families.oracles",
    "outside": "extsum.families.outside",
    "live": "extsum.families.live",
    "kedzie": "extsum.families.kedzie",
    "neusum": "extsum.families.neusum",
    "pretrained": "extsum.families.pretrained",
    "bertsum": "extsum.families.bertsum",
}
