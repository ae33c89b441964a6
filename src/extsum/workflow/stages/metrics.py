"""The further metrics. Each has jobs of its own, so adding one computes nothing else."""

from dataclasses import replace

from extsum.metrics import METRICS
from extsum.metrics.function import FunctionMetric
from extsum.study import artifacts
from extsum.study.evaluation import Evaluation
from extsum.study.further import built_in_metric, options_of
from extsum.study.sources import Source, expand
from extsum.study.study import Study
from extsum.study.work import Cost, Work, on_device
from extsum.workflow.stage import stage

MODEL_MB = 3500


@stage("extsum.evaluation.further:fetch_metric", fetches=True, receipt=artifacts.METRIC_RECEIPT)
def fetch_metric(study: Study, corpus: str, metric: str) -> Work:
    settings = study.corpora[corpus]
    options = options_of(metric, settings)
    return Work(settings={"name": metric, "options": options, "language": settings.language_code})


@stage(
    "extsum.evaluation.further:score_metric",
    reads_words=True,
    by_seed=True,
    values=artifacts.VALUES,
)
def score_metric(study: Study, corpus: str, system: str, metric: str, split: str) -> Work:
    evaluation = study.find_evaluation(corpus, system, split)
    work = _measuring(study, evaluation, metric)
    return replace(
        work,
        inputs={**work.inputs, "scores": artifacts.scores_of(evaluation)},
        settings={**work.settings, "seeds": evaluation.seeds},
    )


@stage("extsum.probes.further:probe_metric", reads_words=True, values=artifacts.PROBED_VALUES)
def probe_metric(study: Study, corpus: str, system: str, metric: str, experiment: str) -> Work:
    evaluation = study.find_evaluation(corpus, system, study.experiments[experiment].split)
    work = _measuring(study, evaluation, metric)
    return replace(
        work, inputs={**work.inputs, "cases": artifacts.cases_of(evaluation, experiment)}
    )


def _measuring(study: Study, evaluation: Evaluation, name: str) -> Work:
    view, rouge = evaluation.view, evaluation.metrics.rouge
    inputs = {"sentences": artifacts.SPLIT.at(corpus=view.corpus, split=view.split)}
    common = {"name": name, "rouge": {"words": rouge.words, "language": rouge.language}}
    summaries = max(len(evaluation.seeds), 1)  # of each document
    if own := study.config.metrics.get(name):
        return Work(
            inputs,
            common | {"function": own.name, "options": own.options},
            {"file": Source(paths=(own.file,), is_code=True)},
            cost=Cost(time_factor=summaries * FunctionMetric.seconds_per_summary),
        )
    settings = study.corpora[view.corpus]
    metric = built_in_metric(name, settings)
    cost = Cost(time_factor=summaries * metric.seconds_per_summary)
    work = Work(
        inputs,
        common | {"options": options_of(name, settings)},
        code=(METRICS[name],),
        libraries=metric.libraries,
        cost=cost,
    )
    if not (model := metric.model(rouge.language)):
        return work
    if expand(model):
        work = replace(work, sources={"model": Source(paths=(model,))})
    else:
        receipt = artifacts.METRIC_RECEIPT.at(corpus=view.corpus, metric=name)
        work = replace(work, inputs=inputs | {"receipt": receipt})
    work = replace(work, cost=cost._replace(more_memory_mb=MODEL_MB))
    return on_device(work, study.config, is_large=True)
