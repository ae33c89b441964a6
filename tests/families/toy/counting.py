from collections import Counter

from extsum.corpora.documents import read_documents
from extsum.corpora.fold_view import Fold
from extsum.io.storage import write_json


def count_words(*, sentences, counts, fold=0, facts=None):
    words = Counter()
    for block in read_documents(sentences, "train", fold=Fold(fold, facts)):
        for document in block.documents:
            words.update(word for tokens in document.tokens for word in tokens)
    write_json(counts, words=words)
