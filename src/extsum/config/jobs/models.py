"""The jobs that train, predict and score."""

from dataclasses import asdict
from typing import Any

from extsum.config.jobs.job import Job, Jobs
from extsum.config.runs import Run
from extsum.config.sources import Source
from extsum.config.systems import tag_sets
from extsum.evaluation.baselines import BASELINES
from extsum.metrics.protocols import PROTOCOLS
from extsum.models.encoders import ENCODERS
from extsum.models.extractors import EXTRACTORS

TABLES = {"encoder": ENCODERS, "extractor": EXTRACTORS}


class ModelJobs(Jobs):
    def train(self, corpus: str, system: str, seed: str) -> Job:
        run = self.study.find_run(corpus, system)
        own = run.settings
        protocol, budget = PROTOCOLS[own.protocol_name], own.budget.plain()
        training = own.training.model_dump()
        if run.system.extractor in EXTRACTORS and run.system.extractor != "cheng-lapata":
            del training["teacher_forcing"]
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
            self._words(run, True) | {"labels": self.labels(run), "validation": validation},
            {"seed": int(seed), "model": self._model(run), "training": training, "task": task},
            {"plugins": self._plugins(run)},
            self._parts(run),
        )

    def predict(self, corpus: str, system: str, split: str) -> Job:
        run = self.study.find_run(corpus, system)
        inputs: dict[str, str | list[str]] = {"sentences": self.sentences(corpus)}
        inputs |= {
            name: [] for name in ("labels", "weights", "ids", "vocabulary", "table", "variants")
        }
        if run.system.kind == "oracle":
            return Job("predict-oracle", inputs | {"labels": self.labels(run)}, {"split": split})
        settings = {
            "split": split,
            "seeds": run.seeds,
            "selector": asdict(run.settings.budget.plain()),
        }
        if method := run.system.method:
            parts = {f"baseline {method}": BASELINES[method]}
            return Job("predict-baseline", inputs, settings | {"method": method}, parts=parts)
        inputs |= self._words(run, False) | {"weights": self.seeded(self.layout.weights, run)}
        return Job(
            "predict-model", inputs, settings, {"plugins": self._plugins(run)}, self._parts(run)
        )

    def score(self, corpus: str, system: str, split: str) -> Job:
        run = self.study.find_run(corpus, system)
        own, meteor = run.settings, run.settings.meteor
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
        predictions = self.on_split(self.layout.predictions, run, split)
        return Job(
            "score",
            {"sentences": self.sentences(corpus), "predictions": predictions},
            {"split": split, "rouge": asdict(rouge), "meteor": meteor.implementation},
            sources,
            libraries=tuple(name for name, used in libraries.items() if used),
        )

    def export(self, corpus: str, system: str, split: str, ending: str) -> Job:
        run = self.study.find_run(corpus, system)
        return Job("export", {"scores": self.on_split(self.layout.scores, run, split)})

    def _words(self, run: Run, training: bool) -> dict[str, str | list[str]]:
        variants = [f"no-{run.system.ablation}"] if run.system.ablation else []
        variants += ["shuffled"] if training and run.system.shuffled else []
        return {
            "ids": self.layout.ids.format(corpus=run.corpus),
            "vocabulary": self.layout.vocabulary.format(corpus=run.corpus),
            "table": self.layout.vectors.format(corpus=run.corpus),
            "variants": [
                self.layout.variant.format(corpus=run.corpus, variant=v) for v in variants
            ],
        }

    def _model(self, run: Run) -> dict[str, Any]:
        """Just the settings that this model reads, so that no other retrains it."""
        system, values = run.system, run.settings.model.model_dump()
        embeddings: dict[str, Any] = {"learned": system.learned or not run.settings.vectors}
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
            else:
                plugin = getattr(self.study.config, f"{part}s")[name]
                model[part] = {"name": name, "class": plugin.name, "options": plugin.options}
        return model

    def _plugins(self, run: Run) -> dict[str, Source]:
        return {
            part: Source(paths=(getattr(self.study.config, f"{part}s")[name].file,), code=True)
            for part, table in TABLES.items()
            if (name := getattr(run.system, part)) not in table
        }

    def _parts(self, run: Run) -> dict[str, str]:
        parts = {}
        for part, table in TABLES.items():
            if (name := getattr(run.system, part)) in table:
                parts[f"{part} {name}"] = table[name][0]
            else:
                parts["layers"] = "extsum.models.layers"  # which a user's file may import
        return parts
