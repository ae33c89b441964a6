"""The jobs that train, predict and score."""

from dataclasses import asdict
from typing import Any

from extsum.config.jobs.job import Job, Jobs
from extsum.config.runs import Run
from extsum.config.sources import Source
from extsum.config.systems import tag_sets
from extsum.evaluation.baselines import BASELINES
from extsum.metrics.protocols import PROTOCOLS
from extsum.models import NETWORKS
from extsum.models.encoders import ENCODERS
from extsum.models.extractors import EXTRACTORS
from extsum.training import LOSSES

TABLES = {"encoder": ENCODERS, "extractor": EXTRACTORS}


class ModelJobs(Jobs):
    def train(self, corpus: str, system: str, seed: str) -> Job:
        run = self.study.find_run(corpus, system)
        own, extractor = run.trained, run.system.extractor
        protocol, budget = PROTOCOLS[own.protocol_name], own.budget.plain()
        training, parts, rewards = own.training.model_dump(), self._parts(run), []
        if extractor in EXTRACTORS | NETWORKS and extractor != "cheng-lapata":
            del training["teacher_forcing"]
        if extractor == "neusum":
            del training["class_weights"]
            training["reward"] = own.neusum.model_dump(exclude={"steps", "document_dropout"})
            parts["loss neusum"] = LOSSES[extractor]
            if own.neusum.history == "model":
                name = run.labelling.name if own.neusum.target == "oracle" else "human"
                rewards = [
                    self.layout.rewards.format(
                        corpus=corpus, labelling=name, limit=own.sentence_limit or 0
                    )
                ]
        validation = self.layout.validation[protocol.drop_stopwords].format(corpus=corpus)
        task = {
            "budget": asdict(budget),
            "sentence_limit": own.sentence_limit or 0,
            "labels": run.labelling.name,
            "validation": protocol.validation_objective(budget)._asdict(),
            "drop_stopwords": protocol.drop_stopwords,
            "shuffled": run.system.shuffled,
        }
        return Job(
            "train",
            self._words(run, True)
            | {"labels": self.labels(run), "validation": validation, "rewards": rewards},
            {"seed": int(seed), "model": self._model(run), "training": training, "task": task},
            {"plugins": self._plugins(run)},
            parts,
        )

    def predict(self, corpus: str, system: str, split: str) -> Job:
        run = self.study.find_run(corpus, system)
        inputs: dict[str, str | list[str]] = {"sentences": self.split(corpus, split)}
        inputs |= {
            name: [] for name in ("labels", "weights", "ids", "vocabulary", "table", "variants")
        }
        if run.system.kind == "oracle":
            return Job(
                "predict-oracle", inputs | {"labels": self.labels(run, split)}, {"split": split}
            )
        settings = {
            "split": split,
            "seeds": run.seeds,
            "selector": self._selector(run),
        }
        if method := run.system.method:
            parts = {f"baseline {method}": BASELINES[method]}
            return Job("predict-baseline", inputs, settings | {"method": method}, parts=parts)
        inputs |= self._words(run, False) | {"weights": self.seeded(self.layout.weights, run)}
        return Job(
            "predict-model", inputs, settings, {"plugins": self._plugins(run)}, self._parts(run)
        )

    def score(self, corpus: str, system: str, split: str, against: str) -> Job:
        run = self.study.find_run(corpus, system)
        own, meteor = run.settings, run.settings.meteor
        extracts = []
        if against:
            oracle = self.study.find_run(corpus, against.removeprefix("-against-"))
            extracts = [self.on_split(self.layout.predictions, oracle, split)]
            meteor = meteor.model_copy(update={"implementation": "none"})
        rouge = PROTOCOLS[own.protocol_name].rouge(own.budget.plain())
        sources: dict[str, Source | dict[str, Source]] = {}
        if meteor.implementation == "1.5":
            sources["jar"] = Source.named(meteor.jar)
        elif meteor.implementation == "nltk" and meteor.wordnet:
            sources["wordnet"] = Source(paths=(meteor.wordnet,))
        libraries = {
            "nltk": rouge.google or meteor.implementation == "nltk",
            "rouge-score": rouge.google,
        }
        predictions = [self.on_split(self.layout.predictions, run, split)]
        if file := run.system.summaries_of(corpus):
            predictions, sources["outside"] = [], Source(paths=(file,))
        return Job(
            "score",
            {
                "sentences": self.split(corpus, split),
                "predictions": predictions,
                "extracts": extracts,
            },
            {"split": split, "rouge": asdict(rouge), "meteor": meteor.implementation},
            sources,
            libraries=tuple(name for name, used in libraries.items() if used),
        )

    def export(self, corpus: str, system: str, split: str, ending: str) -> Job:
        run = self.study.find_run(corpus, system)
        return Job("export", {"scores": self.on_split(self.layout.scores, run, split)})

    def _selector(self, run: Run) -> dict[str, Any]:
        own_length = run.system.most or run.system.extractor == "neusum"
        budget = (
            {"sentences": run.system.most} if own_length else asdict(run.settings.budget.plain())
        )
        return budget | {"blocking": run.settings.trigram_blocking}

    def _words(self, run: Run, training: bool) -> dict[str, str | list[str]]:
        corpus, words = run.corpus, f"no-{run.system.ablation}" if run.system.ablation else "all"
        vocabulary, table = self.layout.vocabulary, self.layout.vectors
        variants = [self.layout.variant.format(corpus=corpus, variant=words)] * (words != "all")
        if run.system.encoder == "pretrained":  # its words were masked before encoding
            vocabulary, table = self.layout.sentence_rows, self.layout.sentence_vectors
            variants = [table.format(corpus=corpus, words=words)]
        if training and run.system.shuffled:
            variants.append(self.layout.variant.format(corpus=corpus, variant="shuffled"))
        return {
            "ids": self.layout.ids.format(corpus=corpus),
            "vocabulary": vocabulary.format(corpus=corpus, words=words),
            "table": table.format(corpus=corpus, words=words),
            "variants": variants,
        }

    def _model(self, run: Run) -> dict[str, Any]:
        """Just the settings that this model reads, so that no other retrains it."""
        system, values = run.system, run.settings.model.model_dump()
        embeddings: dict[str, Any] = {"learned": system.learned}
        embeddings["learned"] |= not run.settings.vectors and system.encoder != "pretrained"
        embeddings["dropout"] = 0.0 if system.extractor == "neusum" else values["dropout"]
        if embeddings["learned"]:
            embeddings |= {name: values[name] for name in ("min_count", "max_vocabulary")}
            embeddings["random_size"] = 0 if run.settings.vectors else values["embedding_size"]
        model = {"dropout": values["dropout"], "embeddings": embeddings}
        model["ablated_tags"] = tag_sets(self.study.config).get(system.ablation, [])
        for part, table in TABLES.items():
            if (name := getattr(system, part)) in table:
                model[part] = {
                    "name": name,
                    "options": {key: values[key] for key in table[name][1]},
                }
            elif name == "neusum":
                options = run.settings.neusum.model_dump(include={"steps", "document_dropout"})
                options |= {key: values[key] for key in ("extractor_size", "mlp_size")}
                model[part] = {"name": name, "options": options | {"adaptive": system.adaptive}}
            else:
                plugin = getattr(self.study.config, f"{part}s")[name]
                model[part] = {"name": name, "class": plugin.name, "options": plugin.options}
        return model

    def _plugins(self, run: Run) -> dict[str, Source]:
        return {
            part: Source(paths=(getattr(self.study.config, f"{part}s")[name].file,), code=True)
            for part, table in TABLES.items()
            if (name := getattr(run.system, part)) in getattr(self.study.config, f"{part}s")
        }

    def _parts(self, run: Run) -> dict[str, str]:
        parts = {}
        for part, table in TABLES.items():
            if (name := getattr(run.system, part)) in table:
                parts[f"{part} {name}"] = table[name][0]
            elif part == "extractor" and name in NETWORKS:
                parts[f"{part} {name}"] = NETWORKS[name]
        return parts
