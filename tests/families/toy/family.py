from extsum.families.networks.family import NetworkFamily, embedding_settings
from extsum.study.system import Kind, System


class Toy(NetworkFamily):
    sections = (*NetworkFamily.sections, "toy")
    learner = "extsum.families.toy.learner:ToyLearner"

    def systems(self, config):
        return [System("toy", self.name, Kind.MODEL, seeded=True, reads_vectors=True)]

    def training(self, system, settings):
        return settings.training.model_dump(exclude={"loss"})

    def model(self, system, settings, config):
        return {"embeddings": embedding_settings(system, settings), "hidden": settings.toy.hidden}


FAMILY = Toy
