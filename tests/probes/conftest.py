import pytest

from extsum.corpora.readers import jats
from extsum.corpora.records import RawDocument
from extsum.text.prepare import document_sentences
from tests.metrics.test_real_outputs import read
from tests.probes.made_up import uneven


def distinct(text):
    return list(dict.fromkeys(filter(None, document_sentences(text))))


@pytest.fixture(scope="session", params=["made up", "news", "papers"])
def texts(request):
    if request.param == "made up":
        return uneven(200)
    data = request.getfixturevalue("shared_data")
    if request.param == "news":
        found = (distinct(row["article"]) for row in read(data, "cnndm-test")[::20])
        return [text for text in found if len(text) >= 25][:200]
    papers = (
        record
        for record in jats.read([data / "pmc.tar.xz"], None)
        if isinstance(record, RawDocument)
    )
    found = (distinct("\n\n".join(next(papers).paragraphs)) for _ in range(110))
    return [text for text in found if len(text) >= 50]
