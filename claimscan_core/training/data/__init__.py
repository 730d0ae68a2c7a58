"""Examples to learn from: corpora, mined sentences and further examples made from them."""
