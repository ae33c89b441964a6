stage = declared("reward")


rule reward:
    input:
        sentences=stage.needs(rules.segment.output.sentences),
        labels=stage.needs(rules.gather_labels.output.training, rules.gather_fold.output.training),
        facts=stage.needs(rules.ingest.output.facts),
        stale=stage.if_stale,
    output:
        rewards=stage.output.rewards,
    log:
        stage.log,
    resources:
        mem_mb=stage.memory,
        runtime=stage.minutes,
    params:
        key=stage.key,
    shell:
        "job {log:q}"
