"""The languages. Planning imports this file, so it names tools and loads none."""

from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from typing import NamedTuple

from extsum.errors import InputError

ENGLISH = "en"


class Pipeline(NamedTuple):
    """A spaCy pipeline on conda-forge, which splits, tags and has word vectors."""

    name: str
    sha256: str
    libraries: tuple[str, ...] = ()  # that its tokeniser needs


class Segmenter(NamedTuple):
    name: str  # of its function in `segmenters.py`
    libraries: tuple[str, ...]


@dataclass(frozen=True)
class Language:
    code: str  # spaCy's, and the name of the extra that has any libraries below
    name: str
    pipeline: Pipeline | None = None
    stemmer: str = ""  # one of NLTK's Snowball stemmers
    segmenter: Segmenter | None = None  # finds its words, if no spaces stand between them
    has_stopwords: bool = True  # spaCy lists them
    has_dotless_i: bool = False  # I is the capital of ı, and İ that of i
    has_ordinal_stop: bool = False  # `3.` means third
    is_perl: bool = False  # its tokens, stems and stopwords are those of ROUGE-1.5.5

    @property
    def rouge_libraries(self) -> tuple[str, ...]:
        """Those whose versions shape its tokens, stems and stopwords."""
        if self.is_perl:
            return ("rouge-metric",)
        segmenting = self.segmenter.libraries if self.segmenter else ()
        return ("regex", "spacy", *(["nltk"] if self.stemmer else []), *segmenting)

    @property
    def splitter_libraries(self) -> tuple[str, ...]:
        tools = (part.libraries for part in (self.segmenter, self.pipeline) if part)
        return ("regex", "spacy", *(library for libraries in tools for library in libraries))

    @property
    def tokeniser(self) -> str:
        """For signatures."""
        if not self.segmenter:
            return "unicode"
        return "+".join(f"{name}-{version(name)}" for name in self.segmenter.libraries)

    def check_installed(self) -> None:
        for library in self.splitter_libraries:
            try:
                version(library)
            except PackageNotFoundError:
                raise InputError(
                    f"{self.name} needs {library}: `pip install 'extsum[{self.code}]'`"
                ) from None


_LANGUAGES = (
    Language("am", "Amharic"),
    Language("ar", "Arabic", stemmer="arabic"),
    Language("az", "Azerbaijani", has_dotless_i=True),
    Language("bg", "Bulgarian"),
    Language("bn", "Bengali"),
    Language(
        "ca",
        "Catalan",
        Pipeline(
            "ca_core_news_md", "4a28d4e7fa766b642e6d09ba33c7ba422e3b565aa0f5e3fff62b25a22a6f1d0e"
        ),
    ),
    Language("cs", "Czech", has_ordinal_stop=True),
    Language(
        "da",
        "Danish",
        Pipeline(
            "da_core_news_md", "0b3bf4552567df6336f000f72794e5ade5431ac79932a81cde13301e2564c5df"
        ),
        stemmer="danish",
        has_ordinal_stop=True,
    ),
    Language(
        "de",
        "German",
        Pipeline(
            "de_core_news_md", "c893399593b3beefb3feef6366c1f82a35cbaa3376f3045f6563d5039f91b1fc"
        ),
        stemmer="german",
        has_ordinal_stop=True,
    ),
    Language(
        "el",
        "Greek",
        Pipeline(
            "el_core_news_md", "d6824e2fa3f880f4277a032d2864022523de888d1f9bf95c27c9f8a87e0a90ea"
        ),
    ),
    Language(
        "en",
        "English",
        Pipeline(
            "en_core_web_md", "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c"
        ),
        is_perl=True,
    ),
    Language(
        "es",
        "Spanish",
        Pipeline(
            "es_core_news_md", "d9326356f53a8dc9c140d7475989ccf737dc1e66748ad22fe51ea8f64fa26037"
        ),
        stemmer="spanish",
    ),
    Language("et", "Estonian", has_ordinal_stop=True),
    Language("fa", "Persian"),
    Language(
        "fi",
        "Finnish",
        Pipeline(
            "fi_core_news_md", "800e82ff50de47c277de6b371b34bbbc051abe3d763a0cd7cdda585f869d48d8"
        ),
        stemmer="finnish",
        has_ordinal_stop=True,
    ),
    Language(
        "fr",
        "French",
        Pipeline(
            "fr_core_news_md", "39a8d255a1a028cd8e29317a53837d66669e72609676aedfe171bcf4229d5cab"
        ),
        stemmer="french",
    ),
    Language("gu", "Gujarati"),
    Language("he", "Hebrew"),
    Language("hi", "Hindi"),
    Language(
        "hr",
        "Croatian",
        Pipeline(
            "hr_core_news_md", "bf00d120d886a17bc922446bfe9aa26df70537c7d5c5b68270e32743102b0962"
        ),
        has_ordinal_stop=True,
    ),
    Language("hu", "Hungarian", stemmer="hungarian", has_ordinal_stop=True),
    Language("id", "Indonesian"),
    Language(
        "it",
        "Italian",
        Pipeline(
            "it_core_news_md", "a0d34cf1941398dd4f237e7cfeaef6e67b5ba597fc03bb97818e363a902cfdbe"
        ),
        stemmer="italian",
    ),
    Language(
        "ja",
        "Japanese",
        Pipeline(
            "ja_core_news_md",
            "fdf8232b7991d367446799277bac44a3f808228ec9087e81196c78b975f1ac90",
            ("sudachipy", "sudachidict-core"),
        ),
        segmenter=Segmenter("mecab", ("fugashi", "unidic-lite")),
    ),
    Language(
        "ko",
        "Korean",
        Pipeline(
            "ko_core_news_md", "5cf4795b75fb4103dcf1e050ebd9364da05a8cdcc77729322bc69fa6a6d30248"
        ),
    ),
    Language(
        "lt",
        "Lithuanian",
        Pipeline(
            "lt_core_news_md", "a921cb0fb214dd4b8639fd3c555f4b5482d607c83c0ced1a22f237d6567d6585"
        ),
    ),
    Language("lv", "Latvian", has_ordinal_stop=True),
    Language(
        "mk",
        "Macedonian",
        Pipeline(
            "mk_core_news_md", "6920d0702d676b96965d6a4f813ed788b34cdb91fdc13ad97c87d716b7454842"
        ),
    ),
    Language("mr", "Marathi"),
    Language(
        "nb",
        "Norwegian",
        Pipeline(
            "nb_core_news_md", "7fd8bb1e0de8edaa79de0dd51cae52d70b94180e484964eba0cfb27344c09bad"
        ),
        stemmer="norwegian",
        has_ordinal_stop=True,
    ),
    Language("ne", "Nepali"),
    Language(
        "nl",
        "Dutch",
        Pipeline(
            "nl_core_news_md", "9294de0e292e9519d617381f803e26b7714388bd59ec19dcdb858833814f21d7"
        ),
        stemmer="dutch",
    ),
    Language(
        "pl",
        "Polish",
        Pipeline(
            "pl_core_news_md", "09650ff6a671cf0bd5fd3bf3b60ea542a423967a7734576edbcb536af4347d3e"
        ),
        has_ordinal_stop=True,
    ),
    Language(
        "pt",
        "Portuguese",
        Pipeline(
            "pt_core_news_md", "deb8baca04613fa8492d3219fc59217801355dc63aa5f3b6f7bb5b635cee6569"
        ),
        stemmer="portuguese",
    ),
    Language(
        "ro",
        "Romanian",
        Pipeline(
            "ro_core_news_md", "01334d06d22353da96ea1b4cdb3f529273e08b7efc5838400b9234a625238f35"
        ),
        stemmer="romanian",
    ),
    Language("ru", "Russian", stemmer="russian"),
    Language("sk", "Slovak", has_ordinal_stop=True),
    Language(
        "sl",
        "Slovene",
        Pipeline(
            "sl_core_news_md", "8a065e1dc1f98d2e15071fb58099cff19838f20b9d87f202c8ab9c70265ab86e"
        ),
        has_ordinal_stop=True,
    ),
    Language("sr", "Serbian", has_ordinal_stop=True),
    Language(
        "sv",
        "Swedish",
        Pipeline(
            "sv_core_news_md", "e22f2b0f72d09c9a4c0c649181b868e45c1921ff0a6547a52ca904d38e2cb921"
        ),
        stemmer="swedish",
    ),
    Language("ta", "Tamil"),
    Language("te", "Telugu"),
    Language("th", "Thai", segmenter=Segmenter("newmm", ("pythainlp",))),
    Language("tr", "Turkish", has_dotless_i=True, has_ordinal_stop=True),
    Language("uk", "Ukrainian"),
    Language("ur", "Urdu"),
    Language("vi", "Vietnamese"),
    Language(
        "zh",
        "Chinese",
        Pipeline(
            "zh_core_web_md",
            "1e1cc99fc58253da68d28392f4ace6ab09cc94db648eef3f6905b17e29ac8017",
            ("spacy-pkuseg",),
        ),
        segmenter=Segmenter("jieba", ("jieba",)),
    ),
    Language("xx", "any other with spaces between its words", has_stopwords=False),
)
LANGUAGES = {language.code: language for language in _LANGUAGES}


def check_language(code: str) -> str:
    """Return the code, if it is known and its libraries are installed."""
    if code not in LANGUAGES:
        raise InputError(f"unknown language {code!r}; {hint_for(str(code))}")
    LANGUAGES[code].check_installed()
    return code


def hint_for(text: str) -> str:
    """A user may have written `French`, `FR` or `fr-CA`."""
    word = text.lower().replace("_", "-").partition("-")[0]
    for language in _LANGUAGES:
        if word in (language.code, language.name.lower()):
            return f"write {language.code} for {language.name}"
    return f"choose from {', '.join(LANGUAGES)}. The last is {_LANGUAGES[-1].name}"
