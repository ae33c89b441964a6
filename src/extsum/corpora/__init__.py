"""Readers of corpora, and the `ingest` stage."""

READERS = {
    "aclsum": "extsum.corpora.aclsum:read",
    "jats": "extsum.corpora.jats:read",
    "table": "extsum.corpora.table:read",
}
