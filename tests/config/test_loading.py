import pytest
import yaml

from extsum.config.merging import merge
from extsum.config.reference import page
from extsum.errors import InputError
from extsum.study.plan import StudyPlan
from extsum.study.study import Study
from tests.studies import ROOT

DEFAULT = yaml.safe_load((ROOT / "config.yaml").read_text())
MINE = {"run": {"corpora": ["mine"]}, "corpora": {"mine": {"path": str(ROOT / "README.md")}}}


def mine(*layers):
    return merge(DEFAULT, MINE, *layers)


def test_a_users_corpus_inherits_nothing_that_makes_the_default_run_small():
    study = Study(mine())
    corpus = study.corpora["mine"]
    assert corpus == Study(MINE).corpora["mine"]
    assert (len(corpus.seeds), corpus.shards, corpus.model.extractor_size) == (5, 32, 300)
    assert (corpus.training.epochs, corpus.training.learning_rate) == (50, 0.0001)
    assert [experiment.name for experiment in study.selected] == [
        "signals",
        "baselines",
        "position",
        "architectures",
    ]


def test_quick_probes_more_seeds_than_it_compares_unless_few_seeds_are_given():
    def seeds(**more):
        study = Study(mine({"corpora": {"mine": {"preset": "quick"}}} | more))
        return [len(rows[-1].seeds) for rows in (study.all_probed, study.trained)]

    assert seeds() == [12, 7]
    assert seeds(seeds=[7]) == [1, 1]
    assert seeds(seeds=[7], probe_seeds=[8]) == [2, 1]
    assert seeds(seeds=[*range(1, 9)]) == [12, 8]
    assert seeds(seeds=[*range(101, 108)]) == [12, 7]
    assert seeds(seeds=[*range(14)]) == [14, 14]


def test_quick_leaves_a_fine_tuned_model_its_own_training_and_the_user_does_not():
    def training(system, preset="quick", **more):
        layer = {"corpora": {"mine": {"preset": preset}}, "systems": {"own": {"base": "bertsum"}}}
        return Study(mine(layer, more)).find_recipe("mine", system).training

    for system in ("bertsum", "bertsum-cut+shuffled", "own"):
        assert training(system) == training(system, preset=None)
    assert training("bertsum", training={"epochs": 9})["epochs"] == 9
    for system in ("avg-rnn", "neusum", "pretrained-rnn"):
        assert (training(system)["patience"], training(system, None)["patience"]) == (6, None)


def test_a_time_limit_allows_for_every_epoch_that_may_run():
    def cost(**training):
        plan = StudyPlan(mine({"corpora": {"mine": {"preset": "quick"}}, "training": training}))
        return plan.job("train", {"corpus": "mine", "system": "avg-rnn", "seed": "1"}).cost

    assert cost().time_factor == cost(patience=None).time_factor
    assert cost().likely_share < cost(patience=None).likely_share == 1


def test_later_layers_win():
    def batch_size(top=None, **corpus):
        layer = {"corpora": {"mine": corpus}} | ({"training": {"batch_size": top}} if top else {})
        return Study(mine(layer)).corpora["mine"].training.batch_size

    assert batch_size() == 32
    assert batch_size(format="jats") == 4
    assert batch_size(format="jats", preset="quick") == 8
    assert batch_size(5, format="jats", preset="quick") == 5
    assert batch_size(5, preset="quick", training={"batch_size": 6}) == 6


def test_a_budget_is_replaced_whole_and_decides_the_protocol():
    layer = {"budget": {"sentences": 3}, "corpora": {"mine": {"format": "jats"}}}
    corpus = Study(mine(layer)).corpora["mine"]
    assert (corpus.budget.words, corpus.budget.sentences, corpus.protocol_name) == (None, 3, "full")


def test_a_rate_that_yaml_reads_as_text_is_a_number():
    config = mine(yaml.safe_load("training: {learning_rate: 1e-3}"))
    assert Study(config).corpora["mine"].training.learning_rate == 0.001


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("trainig: {}", "trainig: unknown key; did you mean 'training'"),
        ("corpora: {mine: {model: {dropuot: 0}}}", "mine.model.dropuot: .* did you mean 'dropout'"),
        ("training: {epochs: 0}", "training.epochs: expected greater than or equal to 1"),
        ("training: {epochs: yes}", "training.epochs: expected a number"),
        ("training: {learning_rate: .nan}", "training.learning_rate: .*finite"),
        ("training:", "training: expected keys and values"),
        ("seeds: [1, 1]", "seeds: 1 is listed twice"),
        ("seeds: 3", r"seeds: expected a list of seeds"),
        ("budget: {words: 9, sentences: 3}", "budget: give either words or sentences"),
        ("corpora: {mine: {format: tabel}}", "corpora.mine.format: .*did you mean 'table'"),
        ("corpora: {../up: {path: x}}", r"corpora.\.\./up: a name has"),
        ("corpora: {mine: {path: absent.csv}}", "corpora.mine.path: nothing is at 'absent.csv'"),
        ("corpora: {mine: {path: {exam: x}}}", "corpora.mine.path.exam"),
        ("corpora: {mine: {encoding: rot13}}", "corpora.mine.encoding: expected a text encoding"),
        ("run: {corpora: [mien]}", "run.corpora: 'mien' is not defined; did you mean 'mine'"),
        ("run: {experiments: [ablations]}", "run.experiments: .* did you mean 'ablation'"),
        ("vectors: absent.txt", "vectors: 'absent.txt' is neither a path nor"),
        ("results: 'a{b}'", "results: .*braces"),
        ("experiments: {x: {}}", "experiments.x.systems: list the systems"),
        ("experiments: {x: {systems: [avg-rn]}}", "x.systems: unknown system .* 'avg-rnn'"),
        ("experiments: {x: {systems: [lead+learned]}}", "is not trained"),
        ("experiments: {x: {systems: [avg-rnn+no-nouns+no-verbs]}}", "two ablations"),
        ("experiments: {train: {systems: [lead]}}", "experiments.train: that name is taken"),
        ("systems: {lead: {base: avg-rnn}}", "systems.lead: that name is built in"),
        ("ablations: {x: [NOUNS]}", "ablations.x.0: expected 'ADJ'"),
        ("ablations: {nouns: [NUM]}", "ablations.nouns: that name is built in"),
        ("systems: {x: {base: lead, training: {epochs: 1}}}", "x.training: lead has no use"),
        ("systems: {x: {base: avg-rnn, neusum: {steps: 1}}}", "x.neusum: avg-rnn has no use"),
        ("systems: {x: {summaries: {mien: a.csv}}}", "x.summaries: unknown corpus 'mien'"),
        ("meteor: {wordnet: absent}", "meteor.wordnet: there is no folder 'absent'"),
        ("meteor: {jar: meteor.jar}", "meteor.jar: it needs `meteor.implementation"),
        ("{vectors: null, run: {experiments: [embeddings]}}", "no fixed ones to compare"),
        ("extractors: {x: {file: tests/studies.py, name: Absent}}", "x.name: .* has no 'Absent'"),
        ("{run: {split: valid}, corpora: {mine: {path: {test: LICENSE}}}}", "needs a valid split"),
        ("corpora: {mine: {split: {redraw: true, test: 0}}}", "split.test: concepts needs a share"),
        ("corpora: {Mine: {path: LICENSE}}", "corpora.Mine: it differs from 'mine' only in letter"),
        ("systems: {Lead: {base: avg-rnn}}", "systems.Lead: it differs from 'lead'"),
        ("systems: {LEAD-3: {base: avg-rnn}}", "systems.LEAD-3: it differs from 'lead-3'"),
        ("systems: {Gpt: {summaries: a}, GPT: {base: lead}}", "systems.GPT: it differs from 'Gpt'"),
        ("experiments: {Corpora: {systems: [lead]}}", "experiments.Corpora: it differs"),
        ("experiments: {Shuffle: {systems: [lead]}}", "experiments.Shuffle: it differs"),
        ("ablations: {Nouns: [NUM]}", "ablations.Nouns: it differs from 'nouns'"),
        ("encoders: {AVG: {file: tests/studies.py, name: Study}}", "encoders.AVG: it differs"),
        ("results: LICENSE", "results: LICENSE is a file"),
        ("results: LICENSE/below", "results: LICENSE is a file"),
        ("cache: LICENSE", "cache: LICENSE is a file"),
        ("encoders: {x: {file: absent.py, name: X}}", "encoders.x.file: there is no file"),
    ],
)
def test_a_mistake_is_one_message_that_names_the_key(text, message):
    with pytest.raises(InputError, match=message) as error:
        StudyPlan(mine(yaml.safe_load(text)))
    assert "\n" not in str(error.value)


def test_a_version_that_yaml_reads_as_a_number_is_text():
    config = mine(yaml.safe_load("meteor: {implementation: 1.5}"))
    assert Study(config).corpora["mine"].meteor.implementation == "1.5"


def test_models_need_a_training_split_and_baselines_do_not():
    only_test = {"corpora": {"mine": {"path": {"test": str(ROOT / "README.md")}}}}
    with pytest.raises(InputError, match="concepts needs a train split"):
        StudyPlan(mine(only_test))
    plan = StudyPlan(mine(only_test, {"run": {"experiments": ["baselines"]}}))
    assert "results/tables/baselines.parquet" in map(plan.path, plan.target("all"))


def test_a_name_follows_from_what_a_system_is():
    systems = ["avg-rnn+shuffled+learned", "avg-rnn+learned+shuffled"]
    study = Study(mine({"experiments": {"x": {"systems": systems, "control": "lead"}}}))
    assert study.experiments["x"].controls == {"avg-rnn+learned+shuffled": "lead"}


def test_variants_are_tested_against_their_own_control():
    experiments = Study(mine({"ablations": {"numbers": ["NUM"]}})).experiments
    assert experiments["architectures"].controls is None
    assert experiments["shuffle"].controls == {"avg-seq2seq+shuffled": "avg-seq2seq"}
    assert experiments["ablation"].controls["avg-rnn+no-numbers"] == "avg-rnn"
    learned = experiments["embeddings"].controls
    assert [f"{control}+learned" for control in learned.values()] == list(learned)
    assert len(learned) == 4


def test_an_experiment_with_its_own_budget_has_its_own_runs():
    own = {"systems": ["avg-rnn"], "budget": {"sentences": 2}}
    same = {"systems": ["avg-rnn"], "budget": {"words": 100}}
    study = Study(mine({"experiments": {"own": own, "same": same}}))
    names = [study.rows(study.experiments[name], "mine")[0].name for name in ("own", "same")]
    assert names == ["avg-rnn@full-2sentences", "avg-rnn"]


def test_an_experiments_budget_keeps_the_users_protocol():
    own = {"systems": ["lead"], "budget": {"words": 50}}
    study = Study(mine({"protocol": "rouge-score", "experiments": {"own": own}}))
    assert study.rows(study.experiments["own"], "mine")[0].name == "lead@rouge-score-50words"


def test_a_variant_added_to_a_paired_experiment_brings_its_control():
    study = Study(mine({"experiments": {"shuffle": {"also": ["cnn-rnn+shuffled"]}}}))
    assert study.experiments["shuffle"].controls["cnn-rnn+shuffled"] == "cnn-rnn"


def test_the_reference_page_is_current():
    assert (ROOT / "docs" / "config.md").read_text() == page() + "\n", "run `make docs`"
    assert "| None" not in page(), "a setting has no docstring"


def test_the_study_of_the_results_page_has_its_documented_size():
    study = Study(yaml.safe_load((ROOT / "workflow/configs/samples.yaml").read_text()))
    trainings = sum(len(evaluation.fits) for evaluation in study.trained)
    assert trainings == (7 + 3 + 8) * 5  # the systems on CNN, AMI and PMC, times the seeds


@pytest.mark.parametrize("name", ["samples", "full-size"])
def test_the_networks_of_the_results_page_train_until_they_level_off(name):
    study = Study(yaml.safe_load((ROOT / f"workflow/configs/{name}.yaml").read_text()))
    trainings = [evaluation.recipe.training for evaluation in study.trained]
    patience = [training["patience"] for training in trainings if "epochs" in training]
    assert patience and all(patience)
