stage = declared("report")


# It also fills report-plots/. As an output, Snakemake would empty that of the user's files.
rule report:
    input:
        tables=stage.needs(rules.table.output, rules.describe.output),
        analyses=stage.needs(
            rules.analyse_picks.output,
            rules.analyse_training.output,
            rules.analyse_words.output,
            rules.analyse_oracles.output,
        ),
        scores=stage.needs(rules.score.output.scores),
        further=stage.needs(rules.score_metric.output.values),
        predictions=stage.needs(rules.predict.output.predictions),
        sentences=stage.needs(rules.gather_split.output.sentences, rules.segment.output.sentences),
        labels=stage.needs(rules.gather_labels.output.labels),
        cases=stage.needs(rules.probe.output.cases),
        marks=stage.needs(rules.ingest.output.marks),
        checked=stage.needs(rules.check_corpus.output.verdict),
        stale=stage.if_stale,
    output:
        page=stage.output.page,
        viewer=stage.output.viewer,
        findings=stage.output.findings,
        overview=stage.output.overview,
        methods=stage.output.methods,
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
