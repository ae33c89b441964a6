"""Live systems, as a study plans them and as `--system` names them."""

from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from extsum.config.loading import validate
from extsum.config.schema import Config, EndpointSection, SystemSection
from extsum.engine.artifact import File
from extsum.engine.sources import Source, expand, one_file
from extsum.engine.stages import receipt_of_model
from extsum.engine.work import Cost, Work, on_device
from extsum.errors import InputError
from extsum.families.live import KINDS, LIBRARIES, PROMPTED, STORED
from extsum.families.networks.family import NetworkFamily
from extsum.families.ranker_family import family_named
from extsum.study import artifacts
from extsum.study.evaluation import Evaluation
from extsum.study.family import Family, selection_settings
from extsum.study.system import Kind, System
from extsum.text.languages.table import LANGUAGES, Language

if TYPE_CHECKING:
    from extsum.families.saved_run import SavedRun

MODEL_MB = 6000
RUN_COPIES = 4  # of a trained run's weights, which are read, built and then worked with
CALLABLE = "extsum.families.live.function:open_callable"
PLACES = ("vectors", "splitter", "pretrained")
# They shape no answer, so a change asks nothing again.
PRACTICAL = {
    "max_calls",
    "batch_size",
    "batch",
    "key_variable",
    "concurrency",
    "timeout",
    "retries",
}


class Live(Family):
    """A system's `method` is its name under `systems`."""

    def systems(self, config: Config) -> Iterator[System]:
        for name, section in config.systems.items():
            if kind := _kind(section):
                if unread := sorted(section.model_fields_set - {kind, *KINDS[kind][1]}):
                    raise InputError(
                        f"systems.{name}.{unread[0]}: a system with `{kind}` has no use for it"
                    )
                yield System(name, self.name, Kind.OUTSIDE, name, built_in=False)

    def about(self, system: System) -> str:
        return "is a system that was asked for its summaries, and was not trained here"

    def particulars(self, evaluation: Evaluation, config: Config) -> list[str]:
        """Any other kind describes itself once it is open, as only then is its decoding known."""
        if not (run := config.systems[evaluation.system.method].run):
            return []
        return [f"is a model of the family {_saved(expand(run)[0]).family} from another study"]

    def check_available(self, evaluation: Evaluation, config: Config) -> None:
        name = evaluation.system.method
        section = config.systems[name]
        for library in LIBRARIES.get(_kind(section), ()):
            if not find_spec(library):
                raise InputError(f"systems.{name} needs `pip install 'extsum[live]'`")
        if section.function:
            one_file(f"systems.{name}.function.file", section.function.file)
        if section.run and len(expand(section.run)) != 1:
            raise InputError(
                f"systems.{name}.run: there is no folder {section.run!r}, seen from {Path.cwd()}"
            )

    def summaries(self, evaluation: Evaluation, config: Config) -> File:
        return artifacts.SUMMARIES.of_evaluation(evaluation)

    def probing(self, evaluation: Evaluation, config: Config) -> Work:
        section = config.systems[evaluation.system.method]
        kind = _kind(section)
        if section.run:
            return _probing_run(section.run, section.code, evaluation, config)
        values = section.model_dump(include=set(KINDS[kind][1]), exclude_none=True)
        inputs, sources = {}, {}
        if section.function:
            values |= section.function.model_dump(exclude={"file"})
            values["selector"] = selection_settings(evaluation)["selector"]
            sources["file"] = Source(paths=(section.function.file,), is_code=True)
        elif section.endpoint:
            values |= section.endpoint.model_dump()
        elif section.huggingface and expand(section.huggingface):
            sources["model"] = Source(paths=(section.huggingface,))
        elif section.huggingface:
            values["model"] = section.huggingface
            inputs["receipt"] = receipt_of_model(section.huggingface)
        options = {name: values.pop(name) for name in sorted(PRACTICAL & values.keys())}
        options["store"] = str(Path(config.results).expanduser() / "answers")
        cost = Cost(time_factor=100)
        if section.huggingface:
            advice = f"Lower `systems.{evaluation.system.method}.batch_size` or its `max_words`."
            cost = cost._replace(more_memory_mb=MODEL_MB, less_memory=advice)
        work = Work(
            function=KINDS[kind][0],
            inputs=inputs,
            settings=values,
            sources=sources,
            options=options,
            libraries=LIBRARIES.get(kind, ()),
            cost=cost,
            calls_service=True,
        )
        return on_device(work, config, is_large=True) if section.huggingface else work

    def named(self, system: Any, options: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
        def taken(*names: str) -> dict[str, Any]:
            return {name: options.pop(name) for name in names if name in options}

        text = str(system)
        if callable(system):
            return CALLABLE, {"function": system, **taken("batch", "selector", "store", *STORED)}
        if text.startswith("hf:"):
            given = {"model": text.removeprefix("hf:"), **taken("store", *PROMPTED)}
            batch = {"batch_size": options.pop("batch")} if "batch" in options else {}
            return KINDS["huggingface"][0], given | batch
        if text.startswith(("http://", "https://")):
            url, _, model = text.partition("#")
            if not model:
                raise InputError("name the model after the address, as in URL#llama")
            given = {"url": url, "model": model, **taken("key_variable")}
            endpoint = validate(EndpointSection, given, ("endpoint",))
            return KINDS["endpoint"][0], endpoint.model_dump() | taken("store", *PROMPTED)
        file, _, name = text.rpartition(":")
        if file.endswith(".py"):
            function = {"file": one_file("--system", file), "name": name}
            return KINDS["function"][0], function | taken("batch", "selector", "store", *STORED)
        if Path(text).is_dir():
            places = {role: Path(path) for role, path in taken(*PLACES).items()}
            code = {file: Path(file) for file in options.pop("code", ())}
            classes = family_named(_saved(Path(text)).family).on_text()
            given = {"classes": classes, "run": Path(text), "code": code, "places": places}
            return KINDS["run"][0], given | taken("selector")
        return None


def _saved(folder: Path) -> "SavedRun":
    from extsum.families.saved_run import SavedRun  # planning needs pyarrow only for this

    return SavedRun(folder)


def _probing_run(run: str, code: Sequence[str], evaluation: Evaluation, config: Config) -> Work:
    saved = _saved(expand(run)[0])
    classes = (family := family_named(saved.family)).on_text()
    size = sum(file.stat().st_size for file in saved.folder.glob("*.safetensors"))
    files = {str(number): Source(paths=(file,), is_code=True) for number, file in enumerate(code)}
    work = Work(
        function=KINDS["run"][0],
        settings={"classes": classes, "selector": selection_settings(evaluation)["selector"]},
        sources={"run": Source(paths=(run,)), "code": files},
        code=(*classes, *family.code(saved.settings["model"])),
        libraries=(*family.libraries, *LANGUAGES[saved.language].splitter_libraries),
        entries={Language.__module__: (saved.language,)},
        cost=Cost(more_memory_mb=RUN_COPIES * size / 1e6),
    )
    return on_device(work, config, is_large=True) if isinstance(family, NetworkFamily) else work


def _kind(section: SystemSection) -> str:
    return next((kind for kind in KINDS if getattr(section, kind)), "")


FAMILY = Live
