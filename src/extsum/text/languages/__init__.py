"""What differs from one language to the next: words, tokens, stems and stopwords."""
