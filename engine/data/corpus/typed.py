"""A tiny corpus typed on one line, as in an exercise that is worked by hand."""

import re
from functools import lru_cache

from mlchalk.engine.core.errors import InputError, quoted

from .bag_of_words import Corpus, Message, tokens


@lru_cache(maxsize=8)
def typed_corpus(text: str) -> Corpus:
    """Read a training set such as `spam: free offer; ham: lunch`. Every word is a feature."""
    messages = []
    for entry in filter(str.strip, re.split(r"[;\n]", text)):
        label, colon, words = entry.partition(":")
        if not colon or label.strip().lower() not in ("spam", "ham") or not tokens(words):
            raise InputError(
                f"{quoted(entry)} is not a labelled message: write them like "
                "“spam: free offer; ham: lunch today”."
            )
        messages.append(Message(words.strip(), label.strip().lower() == "spam"))
    dictionary = sorted({word for message in messages for word in tokens(message.text)})
    return Corpus.of("Typed emails", messages, dictionary)
