stage = declared("analyse_findings")


rule analyse_findings:
    input:
        scores=stage.needs(rules.score.output.scores, rules.score_metric.output.values),
        cases=stage.needs(rules.probe.output.cases),
        probed=stage.needs(rules.analyse_probes.output.rows),
        analyses=stage.needs(rules.analyse_training.output, rules.analyse_words.output),
        choices=stage.needs(rules.choose.output.choice),
        facts=stage.needs(rules.ingest.output.facts, rules.ingest.output.notices),
        checked=stage.needs(rules.check_corpus.output.verdict),
        stale=stage.if_stale,
    output:
        answers=stage.output.answers,
        findings=stage.output.findings,
        overview=stage.output.overview,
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


stage = declared("report")


# It also fills report-plots/. As an output, Snakemake would empty that of the user's files.
rule report:
    input:
        answers=stage.needs(rules.analyse_findings.output.answers),
        tables=stage.needs(rules.table.output, rules.describe.output),
        analyses=stage.needs(
            rules.analyse_picks.output,
            rules.analyse_training.output,
            rules.analyse_words.output,
            rules.analyse_oracles.output,
        ),
        scores=stage.needs(rules.score.output.scores),
        predictions=stage.needs(rules.predict.output.predictions),
        expected=stage.needs(rules.expect_words.output.expected),
        summaries=stage.needs(rules.answer.output.summaries),
        sentences=stage.needs(rules.gather_split.output.sentences, rules.segment.output.sentences),
        labels=stage.needs(rules.gather_labels.output.labels),
        cases=stage.needs(rules.probe.output.cases),
        facts=stage.needs(rules.ingest.output.facts),
        stale=stage.if_stale,
    output:
        page=stage.output.page,
        viewer=stage.output.viewer,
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
