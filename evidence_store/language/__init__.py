"""Words, sentences, numbers, units, dates and negation, as pure functions of text."""
