"""One self-contained HTML page about a journal, for its owner."""
