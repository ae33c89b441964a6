"""Readers of corpora, and the `ingest` stage."""

READERS = {
    "aclsum": "extsum.corpora.aclsum:read",
    "ami": "extsum.corpora.ami:read",
    "cnndm": "extsum.corpora.cnndm:read",
    "duc": "extsum.corpora.duc:read",
    "folder": "extsum.corpora.folder:read",
    "jats": "extsum.corpora.jats:read",
    "newsroom": "extsum.corpora.newsroom:read",
    "nnsum": "extsum.corpora.nnsum:read",
    "nyt": "extsum.corpora.nyt:read",
    "reddit": "extsum.corpora.reddit:read",
    "table": "extsum.corpora.table:read",
}

# The corpora that have several kinds of summary.
SUMMARIES = {
    "ami": ("abstract", "actions", "decisions", "problems"),
    "nyt": ("abstract", "teaser"),
    "reddit": ("abstractive", "extractive"),
}

# These readers take a publisher, a year or the tokenisation from the names of folders.
READ_FOLDER_NAMES = ("cnndm", "nyt")

# The libraries whose version can change what a reader gives.
LIBRARIES = {"ami": ("lxml",), "jats": ("lxml",), "nyt": ("lxml",)}
