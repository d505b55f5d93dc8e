"""From a lexicon to stimulus lists: nonce words, their rival forms, and who sees which."""
