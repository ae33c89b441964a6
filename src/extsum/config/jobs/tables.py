"""The jobs that gather results."""

from itertools import product

from extsum.config.jobs.corpora import comparable
from extsum.config.jobs.job import Job, Jobs, leading_metric
from extsum.config.runs import Run
from extsum.config.systems import tag_sets


class TableJobs(Jobs):
    def table(self, experiment: str) -> Job:
        own = self.study.experiments[experiment]
        corpora, entries, scores = [], [], []
        for corpus in self.study.corpora_of(own):
            runs = self.study.runs(own, corpus)
            metric = leading_metric(own, runs[0])
            corpora.append({"name": corpus, "preset": runs[0].settings.preset, "leading": metric})
            for (target, oracle), run in product(self.study.extracts(own, corpus).items(), runs):
                against = f"-against-{oracle.name}" if oracle else ""
                scores.append(self.on_split(self.layout.scores, run, own.split, against=against))
                names = {"corpus": corpus, "system": run.system.name, "target": target}
                entries.append(names | {"kind": run.system.kind})
        published = comparable(self.study, own)
        documents = [self.layout.documents.format(corpus=one["name"]) for one in published]
        settings = {
            "published": published,
            "title": experiment,
            "layout": own.layout,
            "split": own.split,
            "corpora": corpora,
            "entries": entries,
            "controls": own.controls,
            **self.study.config.significance.model_dump(),
        }
        return Job("table", {"scores": scores, "documents": documents}, settings)

    def describe(self) -> Job:
        corpora = self.study.corpora
        oracles = [self.study.find_run(corpus, "oracle") for corpus in corpora]
        inputs: dict[str, str | list[str]] = {
            "notices": [self.layout.notices.format(corpus=corpus) for corpus in corpora],
            "sentences": [path for corpus in corpora for path in self.sentences(corpus)],
            "labels": [path for run in oracles for path in self.labels(run)],
        }
        return Job("describe", inputs, {"corpora": list(corpora)})

    def analyse_picks(self) -> Job:
        runs = [pair for pair in self.study.selected_runs() if pair[0].system.kind != "outside"]
        # Every system is compared with Lead, whether or not a table has it.
        runs += [
            (self.study.find_run(run.corpus, "lead"), split)
            for run, split in self.study.selected_runs()
        ]
        predictions = {self.on_split(self.layout.predictions, *pair): None for pair in runs}
        sentences = [path for corpus in self.study.corpora for path in self.sentences(corpus)]
        return Job("analyse-picks", {"sentences": sentences, "predictions": list(predictions)})

    def analyse_training(self) -> Job:
        curves = [path for run in self.models() for path in self.seeded(self.layout.curve, run)]
        return Job("analyse-training", {"curves": curves})

    def analyse_words(self) -> Job:
        corpora = list(dict.fromkeys(run.corpus for run in self.models()))
        ablations = {r.system.ablation: None for r in self.models() if r.system.ablation}
        tagged = dict.fromkeys(run.corpus for run in self.models() if run.system.ablation)
        inputs: dict[str, str | list[str]] = {
            "ids": [self.layout.ids.format(corpus=corpus) for corpus in corpora],
            "vocabularies": [self.layout.vocabulary.format(corpus=corpus) for corpus in corpora],
            "tags": [path for corpus in tagged for path in self.shards(self.layout.tags, corpus)],
        }
        tags = tag_sets(self.study.config)
        return Job("analyse-words", inputs, {"ablations": {name: tags[name] for name in ablations}})

    def analyse_oracles(self) -> Job:
        searches = self.searches()
        entries = [
            {
                "corpus": run.corpus,
                "system": run.name,
                "split": split,
                "labelling": run.labelling_on(split).name,
            }
            for run, split in searches
        ]
        corpora = dict.fromkeys(run.corpus for run, _ in searches)
        inputs: dict[str, str | list[str]] = {
            "sentences": [path for corpus in corpora for path in self.sentences(corpus)],
            "labels": list({path: None for pair in searches for path in self.labels(*pair)}),
        }
        return Job("analyse-oracles", inputs, {"entries": entries})

    def searches(self) -> list[tuple[Run, str]]:
        """The oracles that experiments name, beside each corpus's own."""
        runs = self.study.selected_runs()
        return [
            pair
            for pair in runs
            if pair[0].system.kind == "oracle" and pair[0].system.head != "oracle"
        ]

    def models(self) -> list[Run]:
        runs = (run for run, _ in self.study.selected_runs() if run.system.kind == "model")
        return list({(run.corpus, run.model_name): run for run in runs}.values())
