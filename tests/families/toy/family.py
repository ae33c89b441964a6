from extsum.families.toy.stages import COUNTS

from extsum.families.ranker_family import RankerFamily
from extsum.study.system import Kind, System


class Toy(RankerFamily):
    sections = (*RankerFamily.sections, "toy")
    ranker = "extsum.families.toy.ranker:WordOdds"

    def systems(self, config):
        return [System("toy", self.name, Kind.MODEL, seeded=True)]

    def model(self, system, settings, config):
        return settings.toy.model_dump()

    def targets(self, recipe):
        return {"counts": COUNTS.at(corpus=recipe.view.corpus, splits=recipe.view.splits)}


FAMILY = Toy
