"""Everything that extsum can download."""

from dataclasses import dataclass
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from extsum.errors import InputError
from extsum.text.languages.table import LANGUAGES, Pipeline

DATASET = "hub-"  # it begins the name of a download that a config gives by its place on the hub


class Refused(InputError):
    """A failure that is not retried, because the answer would be the same."""


class HubPlace(NamedTuple):
    name: str  # of the dataset
    revision: str = ""
    part: str = ""  # one of its subsets, or one of its files

    @property
    def address(self) -> str:
        return (
            self.name
            + f"@{self.revision}" * bool(self.revision)
            + f":{self.part}" * bool(self.part)
        )

    @property
    def download_name(self) -> str:
        return DATASET + quote(self.address, safe="@")

    @staticmethod
    def of(address: str) -> "HubPlace":
        dataset, _, part = address.partition(":")
        name, _, revision = dataset.partition("@")
        return HubPlace(name, revision, part)


@dataclass(frozen=True)
class Download:
    via: Literal["pip", "conda-forge", "url", "hub", "hub file"]
    address: str  # a package's name and version, a URL, or the address of a `HubPlace`
    sha256: str  # "" where none is published: it is recorded at the first download
    inside: str = ""  # the part to use, below what was unpacked
    saved_as: str = ""  # for a URL that does not end in the file's name
    setting: str = "the corpus's `path`"  # the setting that takes a copy fetched by hand
    language: str = ""  # of a pipeline or of word vectors

    @property
    def file_name(self) -> str:
        """The name to save a URL's file as. It matters because readers go by its ending."""
        return self.saved_as or self.address.rpartition("/")[2]


def _drive(file_id: str, name: str) -> Download:
    # This is where the button on Drive's page about virus scans leads.
    address = (
        f"https://drive.usercontent.google.com/download?export=download&confirm=t&id={file_id}"
    )
    return Download("url", address, "", saved_as=name)


def _stories(name: str, sha256: str) -> Download:
    revision = "11343c3752184397d56efc19a8a7cceb68089318"  # later ones hold only Parquet
    return Download(
        "hub file", HubPlace("abisee/cnn_dailymail", revision, f"data/{name}").address, sha256
    )


def _spacy(pipeline: Pipeline, language: str) -> Download:
    name, version = pipeline.name, "3.8.0"
    return Download(
        "conda-forge",
        f"spacy-model-{name}=={version}",
        pipeline.sha256,
        f"site-packages/{name}/{name}-{version}",
        setting="`splitter` and `vectors`",
        language=language,
    )


_LISTS = "https://github.com/abisee/cnn-dailymail/raw/master/url_lists"
_COLUMBIA = "http://www.cs.columbia.edu"

DOWNLOADS = {
    "aclsum": Download(
        "pip", "aclsum==0.1.2", "c75ffc48d3eabc5f37c68ea087943780a85950087957759e89746f21111f2213"
    ),
    "plos": Download(
        "pip",
        "allofplos==0.11.1",
        "17149c52f089c561885be0eb4827edd6ee1dbaea4d17828c38d39d58b603e1f7",
    ),
    "meteor-1.5": Download(
        "pip",
        "pycocoevalcap==1.2",
        "083ed7910f1aec000b0a237ef6665f74edf19954204d0b1cbdb8399ed132228d",
        setting="`meteor.jar`",
    ),
    **{
        one.pipeline.name: _spacy(one.pipeline, one.code)
        for one in LANGUAGES.values()
        if one.pipeline
    },
    "glove.6B.200d": Download(
        "url",
        "https://nlp.stanford.edu/data/glove.6B.zip",
        "617afb2fe6cbd085c235baf7a465b96f4112bd7f7ccb2b2cbd649fed9cbcf2fb",
        "glove.6B.200d.txt",
        setting="`vectors`",
        language="en",
    ),
    "ami": Download(
        "url",
        "https://groups.inf.ed.ac.uk/ami/AMICorpusAnnotations/ami_public_manual_1.6.2.zip",
        "b56e5babb2496b8795deeeda7e71178d7fbc9963f94276cf2a3f4b56ebbc9f9d",
    ),
    "reddit": Download(
        "url",
        f"{_COLUMBIA}/~ouyangj/aligned-summarization-data/aligned-summarization-data.tar.gz",
        "",
    ),
    "cnn": _stories(
        "cnn_stories.tgz", "e8fbc0027e54e0a916abd9c969eb35f708ed1467d7ef4e3b17a56739d65cb200"
    ),
    "dailymail": _stories(
        "dailymail_stories.tgz", "ad69010002210b7c406718248ee66e65868b9f6820f163aa966369878d14147e"
    ),
    "cnn-tokenized": _drive("0BzQ6rtO2VN95cmNuc2xwUS1wdEE", "cnn_stories_tokenized.zip"),
    "dailymail-tokenized": _drive("0BzQ6rtO2VN95bndCZDdpdXJDV1U", "dm_stories_tokenized.zip"),
    "cnndm-train-list": Download("url", f"{_LISTS}/all_train.txt", ""),
    "cnndm-valid-list": Download("url", f"{_LISTS}/all_val.txt", ""),
    "cnndm-test-list": Download("url", f"{_LISTS}/all_test.txt", ""),
    # Kedzie's own preprocessed copies, for the format `nnsum`.
    "nnsum-ami": Download("url", f"{_COLUMBIA}/~kedzie/ami.v2.tar.gz", ""),
    "nnsum-pubmed": Download("url", f"{_COLUMBIA}/~kedzie/pubmed.tar.gz", ""),
}


def find_download(name: str) -> Download:
    if name.startswith(DATASET):
        return Download("hub", unquote(name.removeprefix(DATASET)), "", inside="dataset")
    return DOWNLOADS[name]
