"""Scoring summaries: ROUGE and METEOR for all of them, and optional metrics on request."""

METRICS = {
    "fragments": "extsum.metrics.fragments:Fragments",
    "bertscore": "extsum.metrics.bertscore:BertScore",
}
