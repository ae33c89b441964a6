from extsum.study.family import TrainedFamily, embedding_settings
from extsum.study.system import Kind, System


class Toy(TrainedFamily):
    sections = (*TrainedFamily.sections, "toy")
    learner = "extsum.families.toy.learner:ToyLearner"

    def systems(self, config):
        return [System("toy", self.name, Kind.MODEL, seeded=True, reads_vectors=True)]

    def model(self, system, settings, config):
        return {"embeddings": embedding_settings(system, settings), "hidden": settings.toy.hidden}


FAMILY = Toy
