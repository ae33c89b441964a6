"""The edited documents, each system's answers to them, and a live system's plain summaries."""

from dataclasses import asdict, replace

from extsum.engine.sources import Source, named_sources
from extsum.engine.stage import NLTK_EXTRAS, Estimate, Pace, stage
from extsum.engine.work import Work
from extsum.metrics.stages import measuring_work
from extsum.oracles import ORACLES
from extsum.probes import PROBES
from extsum.study import artifacts
from extsum.study.evaluation import Evaluation
from extsum.study.family import families
from extsum.study.study import Study


@stage(
    "extsum.probes.jobs:perturb",
    memory=Estimate(1500, 60),
    minutes=Estimate(15, 1),
    pace=Pace(1, 1),
    skipped_imports=("torch", *NLTK_EXTRAS),
    edits=artifacts.EDITS,
)
def perturb(study: Study, corpus: str, experiment: str) -> Work:
    found, known = study.experiments[experiment], study.catalogue.ablations
    probing = found.probing
    ablations = {name: known[name].tags for name in probing.probes if name in known}
    own = {
        name: study.config.probes[name] for name in probing.probes if name in study.config.probes
    }
    sources = {
        "files": {name: Source(paths=(probe.file,), is_code=True) for name, probe in own.items()}
    }
    splitter = named_sources(splitter=study.corpora[corpus].splitter) if ablations else {}
    functions = {name: probe.model_dump(exclude={"file"}) for name, probe in own.items()}
    return Work(
        inputs={"sentences": artifacts.SPLIT.at(corpus=corpus, split=found.split)},
        settings={
            "split": found.split,
            "ablations": ablations,
            "functions": functions,
            **asdict(probing),
        },
        sources={**sources, **splitter},
        code=(*(PROBES[name][0] for name in probing.probes if name in PROBES), ORACLES["greedy"]),
        libraries=study.word_libraries(corpus) + (("spacy",) if ablations else ()),
    )


@stage(
    "extsum.probes.jobs:export",
    memory=Estimate(500, 60),
    minutes=Estimate(10, 0.5),
    file=artifacts.EXPORTED_EDITS,
)
def export_edits(study: Study, corpus: str, experiment: str) -> Work:
    sentences = artifacts.SPLIT.at(corpus=corpus, split=study.experiments[experiment].split)
    return Work(
        inputs={
            "sentences": sentences,
            "edits": artifacts.EDITS.at(corpus=corpus, experiment=experiment),
        }
    )


@stage(
    "extsum.probes.jobs:probe",
    memory=Estimate(1500, 60, of=(artifacts.SPLIT,)),
    minutes=Estimate(30, 10, of=(artifacts.EDITS,)),
    pace=Pace(1, 1, 2),
    may_use_gpu=True,
    cases=artifacts.CASES,
)
def probe(study: Study, corpus: str, system: str, experiment: str) -> Work:
    found = study.experiments[experiment]
    evaluation = study.as_probed(study.find_evaluation(corpus, system, found.split), found)
    work = _asking(study, evaluation)
    inputs = {
        "facts": artifacts.FACTS.at(corpus=corpus),
        "edits": artifacts.EDITS.at(corpus=corpus, experiment=experiment),
    }
    return replace(
        work,
        inputs={**work.inputs, **inputs},
        settings={**work.settings, "rouge": evaluation.metrics.rouge},
        libraries=(*work.libraries, *study.word_libraries(corpus)),
    )


@stage(
    "extsum.probes.jobs:answer",
    memory=Estimate(1500, 60),
    minutes=Estimate(30, 1),
    pace=Pace(1, 1, 0.5),
    may_use_gpu=True,
    summaries=artifacts.SUMMARIES,
)
def answer(study: Study, corpus: str, system: str, split: str) -> Work:
    work = _asking(study, study.find_evaluation(corpus, system, split))
    return replace(work, settings={**work.settings, "split": split})


@stage(
    "extsum.probes.optional_metrics:probe_metric",
    memory=Estimate(1000, 60),
    minutes=Estimate(15, 100, of=(artifacts.SPLIT,)),
    pace=Pace(1, 0, 1000),
    may_use_gpu=True,
    values=artifacts.PROBED_VALUES,
)
def probe_metric(study: Study, corpus: str, system: str, metric: str, experiment: str) -> Work:
    evaluation = study.find_evaluation(corpus, system, study.experiments[experiment].split)
    work = measuring_work(study, evaluation, metric)
    return replace(
        work, inputs={**work.inputs, "cases": artifacts.cases_of(evaluation, experiment)}
    )


def _asking(study: Study, evaluation: Evaluation) -> Work:
    """Wrap what the family needs to open the system into the arguments of the stage."""
    work = families()[evaluation.system.family].probing(evaluation, study.config)
    view = evaluation.view
    return replace(
        work,
        function="",
        code=(work.function, *work.code),
        inputs={
            "sentences": artifacts.SPLIT.at(corpus=view.corpus, split=view.split),
            "files": work.inputs,
        },
        settings={"opener": work.function, "settings": work.settings},
        sources={"places": work.sources},
        options={"options": work.options},
        waits_for=(artifacts.CHECKED.at(corpus=view.corpus),),
    )
