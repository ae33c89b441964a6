stage = declared("count_words")


rule count_words:
    input:
        sentences=stage.needs(rules.segment.output.sentences),
        facts=stage.needs(rules.ingest.output.facts),
        stale=stage.if_stale,
    output:
        counts=stage.output.counts,
    log:
        stage.log,
    resources:
        mem_mb=stage.memory,
        runtime=stage.minutes,
    params:
        key=stage.key,
    shell:
        "job {log:q}"
