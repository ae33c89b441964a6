"""Experiments: a list of systems, what each is tested against, and a table."""

from dataclasses import dataclass, field, replace

from extsum.common.errors import InputError
from extsum.config import schema
from extsum.config.defaults import Layer
from extsum.config.loading import given
from extsum.config.systems import Catalogue, System, tag_sets

PAPER_ENCODERS = ("avg", "rnn", "cnn")
PAPER_EXTRACTORS = ("rnn", "seq2seq", "cheng-lapata", "summarunner")
SEARCHES = (
    "exact",
    "greedy-within",
    "greedy",
    "exhaustive",
    "k-best",
    "forward",
    "forward-adaptive",
)
# An experiment is a target and a table, and these are taken by others.
# fmt: off
RESERVED = (
    "all", "fetch", "ingest", "segment", "tag", "variant", "label", "embed", "train", "predict",
    "score", "export", "exports", "table", "describe", "encode", "reward", "report", "corpora",
    "check_gpu",
)
# fmt: on


@dataclass(frozen=True)
class Design:
    names: list[str]
    paired: bool = False  # a variant is tested against its own plain system
    task: Layer = field(default_factory=dict)
    control: str | None = None
    leading: str | None = None  # a metric in place of the protocol's
    extracts: dict[str, str] = field(default_factory=dict)  # further targets, and their oracles


@dataclass(frozen=True)
class Experiment:
    name: str
    layout: str
    systems: list[System]
    controls: dict[str, str] | None  # None: the best system that is not an oracle
    split: str
    task: Layer  # its own protocol and budget
    leading: str | None
    targets: dict[str, System | None]  # None is the human summary


def _built_in(config: schema.Config) -> dict[str, Design]:
    pairs = [f"{enc}-{ext}" for ext in PAPER_EXTRACTORS for enc in PAPER_ENCODERS]
    learned = [f"avg-{ext}{variant}" for ext in PAPER_EXTRACTORS for variant in ("", "+learned")]
    ablated = [f"avg-rnn+no-{name}" for name in tag_sets(config)]
    return {
        "baselines": Design(["lead", "random", "textrank", "oracle"]),
        "architectures": Design(["lead", *pairs, "oracle"]),
        "embeddings": Design(learned, paired=True),
        "ablation": Design(["avg-rnn", *ablated], paired=True),
        "shuffle": Design(["avg-seq2seq", "avg-seq2seq+shuffled"], paired=True),
        "oracles": Design(
            [f"oracle-{method}" for method in SEARCHES], control="oracle-exact", leading="rouge1_r"
        ),
        "neusum": Design(
            ["lead-2", "lead-3", "neusum-2", "neusum-3", "neusum-adaptive"],
            task={"protocol": "full", "budget": {"sentences": 3}},
            leading="rouge1_f",
            extracts={"oracle": "oracle-forward-3", "oracle-2": "oracle-forward-2"},
        ),
    }


def resolve_experiments(config: schema.Config, catalogue: Catalogue) -> dict[str, Experiment]:
    designs = _built_in(config)
    experiments = {}
    for name in designs | config.experiments:
        where = f"experiments.{name}"
        own = config.experiments.get(name, schema.Experiment())
        if name in RESERVED or name.startswith(("analyse_", "gather_", "fetch_")):
            raise InputError(f"{where}: that name is taken; choose another")
        if name not in designs and not own.systems:
            raise InputError(f"{where}.systems: list the systems of this experiment")
        design = designs.get(name, Design([]))
        found = [catalogue.find(one, f"{where}.systems") for one in own.systems or design.names]
        for added in (catalogue.find(one, f"{where}.also") for one in own.also):
            found += [catalogue.find(added.head, where)] * design.paired + [added]
        chosen = own.control or (None if own.systems else design.control)
        control = catalogue.find(chosen, f"{where}.control") if chosen else None
        systems = {system.name: system for system in found}
        if control and control.name not in systems:
            systems = {control.name: control} | systems
        task = {key: given(own)[key] for key in ("protocol", "budget") if getattr(own, key)}
        targets = list[str](own.targets or []) or ["human", *design.extracts]
        experiments[name] = Experiment(
            name,
            name if name in designs and not own.systems and not own.control else "systems",
            list(systems.values()),
            _controls(systems, control, design.paired),
            own.split or config.run.split,
            design.task | task,
            design.leading,
            {
                target: None
                if target == "human"
                else catalogue.find(design.extracts.get(target, target), where)
                for target in targets
            },
        )
    return experiments


def _controls(
    systems: dict[str, System], chosen: System | None, paired: bool
) -> dict[str, str] | None:
    if not chosen and not paired:
        return None
    controls = {}
    for name, system in systems.items():
        plain = replace(system, variants=()).name
        if chosen:
            controls[name] = chosen.name
        elif system.variants and plain in systems:
            controls[name] = plain
        elif not any(other.variants and other.head == name for other in systems.values()):
            controls[name] = next(iter(systems))
    return {name: control for name, control in controls.items() if name != control}
