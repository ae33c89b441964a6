"""`extsum init`, from the checkout and from real installs."""

import json
import os
import subprocess
import sys
import sysconfig
import venv

import pytest

from extsum.cli.main import main
from extsum.engine.machine import usable_cpus
from tests import forked
from tests.studies import ROOT, Study


def call(*command, cwd):
    done = subprocess.run(
        command, cwd=cwd, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    assert done.returncode == 0, done.stdout[-6000:]
    return done.stdout


def test_a_new_folder_has_the_default_study_and_the_profile(tmp_path):
    main(["init", str(folder := tmp_path / "new" / "a study")])
    for name in (
        "config.yaml",
        "profiles/default/profile.yaml",
        "workflow/configs/paper.yaml",
        "workflow/profiles/slurm/profile.yaml",
    ):
        assert (folder / name).read_bytes() == (ROOT / name).read_bytes()
    assert "train/aclsum/avg-rnn/1" in forked.snakemake(folder, ["--dry-run"]).jobs


def test_no_file_is_overwritten(tmp_path, capsys):
    (tmp_path / "config.yaml").write_text("mine")
    (tmp_path / "Snakefile").symlink_to("missing")
    for _ in range(2):
        main(["init", str(tmp_path)])
        assert capsys.readouterr().err.count("warning: kept your") == 2
    assert (tmp_path / "config.yaml").read_text() == "mine"
    assert not (tmp_path / "missing").exists()
    with pytest.raises(SystemExit):
        main(["init", str(tmp_path / "config.yaml")])
    assert "a study needs a folder" in capsys.readouterr().err


@pytest.mark.skipif(not os.environ.get("EXTSUM_TEST_INSTALL"), reason="set EXTSUM_TEST_INSTALL")
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_install_runs_a_study(tmp_path, source):
    venv.create(environment := tmp_path / "an environment")
    # The dependencies come from this environment. A path alone brings no editable install along.
    (packages,) = environment.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    python, what = environment / "bin" / "python", f"git+{ROOT.as_uri()}"
    if source == "wheel":
        call(sys.executable, "-m", "pip", "wheel", "--no-deps", ROOT, cwd=tmp_path)
        (what,) = tmp_path.glob("*.whl")
    call(python, "-m", "pip", "install", "--no-deps", "--ignore-installed", what, cwd=tmp_path)

    call(environment / "bin" / "extsum", "init", "a study", cwd=tmp_path)
    study = Study.small(tmp_path / "a study")
    (study.folder / "config.yaml").write_text(json.dumps(study.config))
    printed = call(python, "-m", "snakemake", "--cores", "32", "all", cwd=study.folder)
    assert "Using workflow specific profile profiles/default" in printed.replace(
        f"{study.folder}/", ""
    )
    assert f"on {min(32, usable_cpus())} core" in printed and "localrule" not in printed
    assert study.row("small", "oracle")["score"] > study.row("small", "avg-rnn")["score"]
    where = "from extsum.config.installed import HOME; print(HOME)"
    assert call(python, "-c", where, cwd=tmp_path).startswith(str(packages))
