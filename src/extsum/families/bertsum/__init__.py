"""BertSumExt (Liu and Lapata 2019) on any Hugging Face encoder, and on whole documents."""
