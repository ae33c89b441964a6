"""Hugging Face's own client, against a server of ours that answers as the hub does."""

import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import polars as pl
import pytest
from huggingface_hub import constants

from extsum import InputError
from extsum.io.downloads import cache
from extsum.io.downloads.catalogue import DOWNLOADS, HubPlace
from extsum.io.downloads.hub import files_by_split
from tests.studies import Study, random_rows

COMMIT = "0123456789" * 4


def config(name, *splits, **more):
    files = [{"split": split, "path": f"{name}/{split}-*"} for split in splits]
    return {"config_name": name, "data_files": files} | more


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        path, files = unquote(urlsplit(self.path).path), self.server.files
        self.server.asked.append(path)
        if path.startswith("/api/datasets/some/news"):
            siblings = [{"rfilename": name} for name in files]
            card = {"configs": self.server.configs}
            info = {"id": "some/news", "sha": COMMIT, "siblings": siblings, "cardData": card}
            self.answer(200, json.dumps(info).encode())
        elif (name := path.partition("/resolve/")[2].partition("/")[2]) in files:
            self.answer(200, files[name])
        else:
            self.answer(404, b"", "GatedRepo" if "gated" in path else "RepoNotFound")

    do_HEAD = do_GET

    def answer(self, status, body, error=""):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("ETag", f'"{hashlib.sha256(body).hexdigest()}"')
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("X-Error-Code", error)
        self.end_headers()
        self.wfile.write(body if self.command == "GET" else b"")

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        server.files, server.configs, server.asked = {}, [], []
        address = f"http://127.0.0.1:{server.server_port}"
        server.env = {"HF_ENDPOINT": address, "no_proxy": "127.0.0.1", "HF_HOME": str(tmp_path)}
        for name, value in (server.env | {"EXTSUM_CACHE": str(tmp_path / "cache")}).items():
            monkeypatch.setenv(name, value)
        # The client has read its address already.
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        yield server
        server.shutdown()


def test_a_named_dataset_reaches_a_table_and_is_fetched_once(hub, tmp_path):
    sizes = {"train": 9, "validation": 3, "test": 12, "ca_test": 5}
    for seed, (split, size) in enumerate(sizes.items()):
        rows = pl.DataFrame(random_rows(size, seed))
        rows.rename({"text": "article", "summary": "highlights"}).write_parquet(tmp_path / "rows")
        hub.files[f"3.0.0/{split}-00000-of-00001.parquet"] = (tmp_path / "rows").read_bytes()
    hub.configs = [config("1.0.0", "train"), config("3.0.0", *sizes)]
    corpus = {"path": None, "huggingface": {"name": "some/news", "subset": "3.0.0"}}
    study = Study.small(
        tmp_path / "study",
        corpora={"mine": corpus},
        experiments={"small": {"systems": ["lead"]}},
        cache=str(tmp_path / "cache"),
    )
    study.run("small", env=hub.env)
    assert study.table("corpora")["documents"].to_list() == [9, 3, 12]
    assert study.row("small", "lead")["documents"] == 12
    hub.asked.clear()
    assert cache.locate(HubPlace("some/news", "", "3.0.0").download_name).is_dir()
    assert not hub.asked


def test_cnns_stories_come_from_a_pinned_revision_and_are_checked(hub):
    hub.files["data/cnn_stories.tgz"] = b"something else"
    with pytest.raises(InputError, match="should be e8fbc0027e54e0a916abd9c969eb35f7"):
        cache.locate("cnn")
    revision = "11343c3752184397d56efc19a8a7cceb68089318"
    assert f"/datasets/abisee/cnn_dailymail/resolve/{revision}/data/cnn_stories.tgz" in hub.asked
    assert DOWNLOADS["dailymail"].sha256.startswith("ad69010002210b7c")
    assert DOWNLOADS["glove.6B.200d"].sha256.startswith("617afb2fe6cbd085")


@pytest.mark.parametrize(
    ("name", "message"), [("no/such", "has no such dataset"), ("a/gated", "Accept its terms")]
)
def test_a_dataset_that_cannot_be_had_is_not_asked_for_again(hub, name, message):
    with pytest.raises(InputError, match=f"could not fetch {name}: .*{message}"):
        cache.locate(HubPlace(name).download_name)
    assert hub.asked.count(f"/api/datasets/{name}") == 1


@pytest.mark.parametrize(
    ("files", "configs", "subset", "expected"),
    [
        (["README.md", "dev.csv", "train.csv"], [], "", {"valid": [1], "train": [2]}),
        (["papers.jsonl.gz", "dataset_infos.json"], [], "", {"all": [0]}),
        (["en/test/0000.parquet", "fr/test/0000.parquet"], [], "fr", {"test": [1]}),
        (["a/test-0.csv", "b/test-0.csv"], [config("a", "test")], "", {"test": [0]}),
        (
            ["a/test-0.csv", "b/test-0.csv"],
            [config("a", "test"), config("b", "test", default=True)],
            "",
            {"test": [1]},
        ),
        (["a.csv", "old/a.csv"], [{"config_name": "x", "data_files": "*.csv"}], "", {"all": [0]}),
    ],
)
def test_the_layouts_of_datasets(files, configs, subset, expected):
    named = {split: [files[number] for number in numbers] for split, numbers in expected.items()}
    assert files_by_split(files, configs, subset) == named


@pytest.mark.parametrize(
    ("files", "configs", "message"),
    [
        (["xsum.py", "data/xsum.tar.gz"], [], "refs/convert/parquet"),
        (["en/test.csv", "fr/test.csv"], [], "could each be its test split"),
        (["a/test-0.csv"], [config("a", "test"), config("b", "test")], "choose from a, b"),
    ],
)
def test_no_part_of_a_dataset_is_guessed(files, configs, message):
    with pytest.raises(InputError, match=message):
        files_by_split(files, configs, "")


def test_a_file_that_names_no_split_is_left_out_beside_those_that_do(caplog):
    assert files_by_split(["eval.csv", "test.csv"], [], "") == {"test": ["test.csv"]}
    assert "eval.csv is left out" in caplog.text
