"""One module per format: text in, hands out."""
