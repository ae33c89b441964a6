stage = declared("fetch_metric")


# A metric's model comes from the hub, which compute nodes often cannot reach.
rule fetch_metric:
    input:
        stale=stage.if_stale,
    output:
        receipt=stage.output.receipt,
    log:
        stage.log,
    localrule: True
    resources:
        mem_mb=stage.memory(4000),
        runtime=stage.minutes(60),
    params:
        key=stage.key,
    shell:
        "job {log:q}"


stage = declared("score_metric")


# One of `run.metrics`, for the summaries that `score` has scored.
rule score_metric:
    input:
        scores=stage.needs(rules.score.output.scores),
        sentences=stage.needs(rules.gather_split.output.sentences),
        receipt=stage.needs(rules.fetch_metric.output.receipt),
        stale=stage.if_stale,
    output:
        values=stage.output.values,
    log:
        stage.log,
    resources:
        mem_mb=stage.memory(600, per_input_mb=10),
        runtime=stage.minutes(15, per_input_mb=10, of=rules.gather_split.output),
    params:
        key=stage.key,
    shell:
        "job {log:q}"


stage = declared("probe_metric")


rule probe_metric:
    input:
        cases=stage.needs(rules.probe.output.cases),
        sentences=stage.needs(rules.gather_split.output.sentences),
        receipt=stage.needs(rules.fetch_metric.output.receipt),
        stale=stage.if_stale,
    output:
        values=stage.output.values,
    log:
        stage.log,
    resources:
        mem_mb=stage.memory(1000, per_input_mb=60),
        runtime=stage.minutes(15, per_input_mb=100, of=rules.gather_split.output),
    params:
        key=stage.key,
    shell:
        "job {log:q}"
