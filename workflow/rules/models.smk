from importlib.resources import files

from extsum.engine.stage import all_stages
from extsum.families import FAMILIES

for package in FAMILIES.values():
    if (own_rules := files(package) / "rules.smk").is_file():

        include: str(own_rules)


# A family says which files its jobs read. They may be any rule's, its own among them.
any_output = [vars(declared(name).output) for name in all_stages()]

stage = declared("train")


rule train:
    input:
        checked=stage.waits_for(rules.check_corpus.output.verdict),
        files=stage.needs(any_output),
        stale=stage.if_stale,
    output:
        weights=stage.output.weights,
        settings=stage.output.settings,
        curve=stage.output.curve,
    log:
        stage.log,
    threads: stage.threads
    resources:
        mem_mb=stage.memory,
        runtime=stage.minutes,
    params:
        key=stage.key,
    shell:
        "job {log:q}"


stage = declared("choose")


# A sweep trains every point of its grid, chooses one, and then trains that with the study's seeds.
rule choose:
    input:
        curves=stage.needs(rules.train.output.curve),
        stale=stage.if_stale,
    output:
        choice=stage.output.choice,
    log:
        stage.log,
    localrule: True
    resources:
        mem_mb=stage.memory,
        runtime=stage.minutes,
    params:
        key=stage.key,
    shell:
        "job {log:q}"


stage = declared("predict")


# A model reads its weights and words, an oracle its labels, and a baseline only the sentences.
# Under cross-validation each fold's models predict apart, and one more job joins the folds.
rule predict:
    input:
        checked=stage.waits_for(rules.check_transfer.output.verdict),
        files=stage.needs(any_output),
        stale=stage.if_stale,
    output:
        predictions=stage.output.predictions,
    log:
        stage.log,
    resources:
        mem_mb=stage.memory,
        runtime=stage.minutes,
    params:
        key=stage.key,
    shell:
        "job {log:q}"


stage = declared("expect_words")


# For the viewer's documents, the chance that a model gives each word to be in the reference.
rule expect_words:
    input:
        files=stage.needs(any_output),
        stale=stage.if_stale,
    output:
        expected=stage.output.expected,
    log:
        stage.log,
    resources:
        mem_mb=stage.memory,
        runtime=stage.minutes,
    params:
        key=stage.key,
    shell:
        "job {log:q}"


stage = declared("answer")


# A live system's summaries of the text as it is.
rule answer:
    input:
        checked=stage.waits_for(rules.check_corpus.output.verdict),
        sentences=rules.gather_split.output.sentences,
        receipt=stage.needs(rules.fetch_model.output.receipt),
        stale=stage.if_stale,
    output:
        summaries=stage.output.summaries,
    log:
        stage.log,
    resources:
        mem_mb=stage.memory,
        runtime=stage.minutes,
    params:
        key=stage.key,
    shell:
        "job {log:q}"


stage = declared("score")


rule score:
    input:
        sentences=rules.gather_split.output.sentences,
        predictions=stage.needs(rules.predict.output.predictions),
        documents=stage.needs(rules.ingest.output.documents),
        summaries=stage.needs(rules.answer.output.summaries),
        downloads=stage.needs(rules.fetch.output.receipt),
        stale=stage.if_stale,
    output:
        scores=stage.output.scores,
    log:
        stage.log,
    resources:
        mem_mb=stage.memory,
        runtime=stage.minutes,
    params:
        key=stage.key,
    shell:
        "job {log:q}"


stage = declared("check_gpu")


# It has no output, so it runs whenever it is asked for.
rule check_gpu:
    log:
        stage.log,
    retries: 0
    resources:
        mem_mb=stage.memory,
        runtime=stage.minutes,
    params:
        key=stage.key,
    shell:
        "job {log:q}"
