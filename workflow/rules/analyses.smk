stage = declared("analyse_picks")


rule analyse_picks:
    input:
        sentences=stage.needs(rules.gather_split.output.sentences),
        predictions=stage.needs(rules.predict.output.predictions),
        stale=stage.if_stale,
    output:
        overlap=stage.output.overlap,
        positions=stage.output.positions,
        picks=stage.output.picks,
    log:
        stage.log,
    resources:
        mem_mb=stage.memory,
        runtime=stage.minutes,
    params:
        key=stage.key,
    shell:
        "job {log:q}"


stage = declared("analyse_training")


rule analyse_training:
    input:
        curves=stage.needs(rules.train.output.curve),
        stale=stage.if_stale,
    output:
        curves=stage.output.curves,
        stopping=stage.output.stopping,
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


stage = declared("analyse_words")


rule analyse_words:
    input:
        ids=stage.needs(rules.embed.output.ids),
        vocabulary=stage.needs(rules.embed.output.vocabulary),
        tags=stage.needs(rules.tag.output.tags),
        stale=stage.if_stale,
    output:
        coverage=stage.output.coverage,
        ablated=stage.output.ablated,
    log:
        stage.log,
    resources:
        mem_mb=stage.memory,
        runtime=stage.minutes,
    params:
        key=stage.key,
    shell:
        "job {log:q}"


stage = declared("analyse_oracles")


rule analyse_oracles:
    input:
        sentences=stage.needs(rules.segment.output.sentences),
        labels=stage.needs(rules.gather_labels.output.labels),
        stale=stage.if_stale,
    output:
        oracles=stage.output.oracles,
        oracle_histograms=stage.output.oracle_histograms,
        lengths=stage.output.lengths,
    log:
        stage.log,
    resources:
        mem_mb=stage.memory,
        runtime=stage.minutes,
    params:
        key=stage.key,
    shell:
        "job {log:q}"
