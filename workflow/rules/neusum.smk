stage = declared("reward")


rule reward:
    input:
        sentences=stage.needs(rules.segment.output.sentences),
        labels=stage.needs(rules.gather_labels.output.training, rules.gather_fold.output.training),
        marks=stage.needs(rules.ingest.output.marks),
        stale=stage.if_stale,
    output:
        rewards=stage.output.rewards,
    log:
        stage.log,
    resources:
        mem_mb=stage.memory(500, per_input_mb=2),
        runtime=stage.minutes(10, per_input_mb=0.05),
    params:
        key=stage.key,
    shell:
        "job {log:q}"
