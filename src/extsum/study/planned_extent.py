"""A corpus's `Extent`, from its study."""

from extsum.engine.sources import Source
from extsum.study.extent import Extent, ProbedExtent
from extsum.study.family import families
from extsum.study.headline import against_baselines, is_only_sampled
from extsum.study.study import Study


def extent_of(study: Study, corpus: str) -> Extent:
    settings, experiments = study.corpora[corpus], study.experiments_of(corpus)
    of_headline = (row for found in against_baselines(study, corpus) for row in found.evaluations)
    every = (*study.evaluations, *(row for row in of_headline if not is_only_sampled(study, row)))
    scored = tuple({row.label: row for row in every if row.view.corpus == corpus}.values())
    probed = {
        one.name: ProbedExtent(tuple(rows), one.probing.documents, study.probed_under(one, rows[0]))
        for one in experiments
        if (rows := study.probed(one, corpus))
    }
    rows = [*scored, *(row for found in probed.values() for row in found.rows)]
    files = {
        row.system.name: families()[row.system.family].summaries(row, study.config) for row in rows
    }
    # Folds leave no fixed training or validation split.
    needs_splits = (
        any(one.split != "test" for one in experiments)
        or any(corpus in one.arms.corpora for one in study.selected)
        or any(row.system.arm.size or row.system.arm.corpus for row in rows)
        or (settings.sample or {}).keys() - {"all"}
    )
    return Extent(
        corpus,
        scored,
        probed,
        {one.name: one.split for one in experiments},
        {str(split): size for split, size in (settings.sample or {}).items()},
        settings.split.valid,
        can_fold=bool(settings.split.valid) and not (settings.split.folds or needs_splits),
        read_from_files=tuple(name for name in files if isinstance(files[name], Source)),
        preset=settings.preset,
    )
