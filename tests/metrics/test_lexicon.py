import calendar
import hashlib
import string

from extsum import score
from extsum.metrics.lexicon import irregular_forms, stopwords


def test_the_stop_list_is_that_of_the_perl_script():
    listed = "".join(f"{word}\n" for word in sorted(stopwords()))
    assert len(stopwords()) == 543
    assert hashlib.sha256(listed.encode()).hexdigest() == (
        "6b547abd7dc531e23555d86f9a000e63accb6b240d7f10705eb9ba06fd7f1a4a"
    )


def test_the_stop_list_is_not_plain_smart():
    dates = [name.lower() for name in (*calendar.month_abbr[1:], *calendar.day_abbr[:6])]
    news = ["reuters", "ap", "tech", "news", "index", "amid"]
    assert stopwords() >= {*news, *dates, *string.ascii_lowercase}
    assert stopwords().isdisjoint({"sun", "first", "last", "name", "mr"})


def test_stopwords_are_compared_after_tokenising_and_before_stemming():
    # The stem of "wills" is the stopword "will".
    scores = score(["don't", "wills"], ["don", "wills"], stem=True, drop_stopwords=True)
    assert scores.values["rouge1_f"].tolist() == [1, 1]


def test_all_irregular_forms_are_read():
    assert len(irregular_forms()) == 5_930
