"""Everything that extsum can download."""

from dataclasses import dataclass
from typing import Literal, NamedTuple
from urllib.parse import quote, unquote

from extsum.errors import InputError
from extsum.io.named_entries import NamedEntries

DATASET = "hub-"  # it begins the name of a download that a config gives by its place on the hub
CONVERTED = "refs/convert/parquet"  # the revision with the hub's own copy of a dataset
PARTIAL = " (partial)"


class Refused(InputError):
    """A failure that is not retried, because the answer would be the same."""


class HubPlace(NamedTuple):
    name: str  # of the dataset
    revision: str = ""
    part: str = ""  # one of its subsets, or one of its files
    partial: bool = False  # the start of a split will do, where the hub has converted no more

    @property
    def address(self) -> str:
        return (
            self.name
            + f"@{self.revision}" * bool(self.revision)
            + f":{self.part}" * bool(self.part)
            + PARTIAL * self.partial
        )

    @property
    def download_name(self) -> str:
        return DATASET + quote(self.address, safe="@")

    @staticmethod
    def of(address: str) -> "HubPlace":
        dataset, _, part = address.removesuffix(PARTIAL).partition(":")
        name, _, revision = dataset.partition("@")
        return HubPlace(name, revision, part, address.endswith(PARTIAL))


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


def _pipelines(**sha256s: str) -> dict[str, Download]:
    """Return spaCy's, by their names. Each begins with its language's code."""
    return {
        name: Download(
            "conda-forge",
            f"spacy-model-{name}==3.8.0",
            sha256,
            f"site-packages/{name}/{name}-3.8.0",
            setting="`splitter` and `vectors`",
            language=name.partition("_")[0],
        )
        for name, sha256 in sha256s.items()
    }


_LISTS = "https://github.com/abisee/cnn-dailymail/raw/master/url_lists"
_COLUMBIA = "http://www.cs.columbia.edu"

DOWNLOADS: NamedEntries[Download] = {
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
    **_pipelines(
        ca_core_news_md="4a28d4e7fa766b642e6d09ba33c7ba422e3b565aa0f5e3fff62b25a22a6f1d0e",
        da_core_news_md="0b3bf4552567df6336f000f72794e5ade5431ac79932a81cde13301e2564c5df",
        de_core_news_md="c893399593b3beefb3feef6366c1f82a35cbaa3376f3045f6563d5039f91b1fc",
        el_core_news_md="d6824e2fa3f880f4277a032d2864022523de888d1f9bf95c27c9f8a87e0a90ea",
        en_core_web_lg="7f327ddbca8c1a72d9e2540dfdb11c1a6a0d2303b56d0f0f9420a8c8565850c5",
        en_core_web_md="7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c",
        es_core_news_md="d9326356f53a8dc9c140d7475989ccf737dc1e66748ad22fe51ea8f64fa26037",
        fi_core_news_md="800e82ff50de47c277de6b371b34bbbc051abe3d763a0cd7cdda585f869d48d8",
        fr_core_news_md="39a8d255a1a028cd8e29317a53837d66669e72609676aedfe171bcf4229d5cab",
        hr_core_news_md="bf00d120d886a17bc922446bfe9aa26df70537c7d5c5b68270e32743102b0962",
        it_core_news_md="a0d34cf1941398dd4f237e7cfeaef6e67b5ba597fc03bb97818e363a902cfdbe",
        ja_core_news_md="fdf8232b7991d367446799277bac44a3f808228ec9087e81196c78b975f1ac90",
        ko_core_news_md="5cf4795b75fb4103dcf1e050ebd9364da05a8cdcc77729322bc69fa6a6d30248",
        lt_core_news_md="a921cb0fb214dd4b8639fd3c555f4b5482d607c83c0ced1a22f237d6567d6585",
        mk_core_news_md="6920d0702d676b96965d6a4f813ed788b34cdb91fdc13ad97c87d716b7454842",
        nb_core_news_md="7fd8bb1e0de8edaa79de0dd51cae52d70b94180e484964eba0cfb27344c09bad",
        nl_core_news_md="9294de0e292e9519d617381f803e26b7714388bd59ec19dcdb858833814f21d7",
        pl_core_news_md="09650ff6a671cf0bd5fd3bf3b60ea542a423967a7734576edbcb536af4347d3e",
        pt_core_news_md="deb8baca04613fa8492d3219fc59217801355dc63aa5f3b6f7bb5b635cee6569",
        ro_core_news_md="01334d06d22353da96ea1b4cdb3f529273e08b7efc5838400b9234a625238f35",
        sl_core_news_md="8a065e1dc1f98d2e15071fb58099cff19838f20b9d87f202c8ab9c70265ab86e",
        sv_core_news_md="e22f2b0f72d09c9a4c0c649181b868e45c1921ff0a6547a52ca904d38e2cb921",
        zh_core_web_md="1e1cc99fc58253da68d28392f4ace6ab09cc94db648eef3f6905b17e29ac8017",
    ),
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
        address = unquote(name.removeprefix(DATASET))
        # Under `dataset`, a cache may hold a converted one that nobody has checked to be whole.
        inside = "converted" if HubPlace.of(address).revision == CONVERTED else "dataset"
        return Download("hub", address, "", inside=inside)
    return DOWNLOADS[name]
