"""Finding the words of text without spaces, with the tools that XL-Sum's scorer uses."""

from collections.abc import Callable, Iterable
from functools import cache, partial

Segment = Callable[[str], Iterable[str]]


def jieba() -> Segment:
    from jieba import Tokenizer

    tool = Tokenizer()
    # Left to itself, it would load a cache that any user of the machine can have written.
    tool.FREQ, tool.total = tool.gen_pfdict(tool.get_dict_file())
    tool.initialized = True
    return tool.cut


def mecab() -> Segment:
    from fugashi import GenericTagger
    from unidic_lite import DICDIR

    # By default it takes whichever dictionary is installed, and scores would follow that.
    tagger = GenericTagger(f'-r "{DICDIR}/mecabrc" -d "{DICDIR}" -O wakati')
    return lambda text: tagger.parse(text).split()


def newmm() -> Segment:
    from pythainlp.tokenize import word_tokenize

    return partial(word_tokenize, engine="newmm")


@cache
def segmenter(name: str) -> Segment:
    return {tool.__name__: tool for tool in (jieba, mecab, newmm)}[name]()
