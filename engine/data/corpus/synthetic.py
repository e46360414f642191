"""Made-up emails from a seed, about as many as the course's and about as hard to classify.

Spam borrows sentences from work mail and work mail from spam, lengths have a long tail, and a few
messages are misfiled. So large steps overshoot, and an unpenalised fit is overconfident.
"""

import math
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from . import phrases as phrases
from .bag_of_words import Corpus, Message

BUILT_IN_SEED = 93  # a draw whose test loss is lowest well inside the course's range of λ
TRAIN_COUNT, TEST_COUNT = 460, 480
_SPAM_SHARE = 0.27
_MISFILED = 0.01
_FILLERS = {gap: words.split() for gap, words in phrases.FILLERS.items()}
Draw = Callable[[], float]


@lru_cache(maxsize=4)
def synthetic(seed: int) -> Corpus:
    draw = random.Random(seed).random  # the one stream that Python keeps the same in every version
    messages = []
    for index in range(TRAIN_COUNT + TEST_COUNT):
        is_spam = draw() < _SPAM_SHARE
        text = _email(draw, reads_as_spam=is_spam != (draw() < _MISFILED))
        messages.append(Message(text, is_spam, index >= TRAIN_COUNT))
    return replace(Corpus.of("Synthetic emails", messages, _dictionary()), seed=seed)


def _dictionary() -> list[str]:
    lines = (*phrases.WORK, *phrases.PITCH, *phrases.EITHER, *phrases.GREETINGS, *phrases.FAREWELLS)
    text = " ".join([*lines, *phrases.FILLERS.values()])
    words = set(re.findall("[a-z]+", re.sub(r"{\w+}", "", text)))
    return sorted(words - set(phrases.STOP_WORDS.split()))


@cache
def _parsed(template: str) -> tuple[str, list[list[str]]]:
    """With its gaps left blank, and the words that can fill each."""
    gaps = re.findall(r"{(\w+)}", template)
    return re.sub(r"{\w+}", "%s", template), [_FILLERS[gap] for gap in gaps]


def _sentence(draw: Draw, templates: Sequence[str]) -> str:
    blank, gaps = _parsed(templates[int(len(templates) * draw() ** 1.4)])
    return blank % tuple([words[int(len(words) * draw() ** 2.2)] for words in gaps])


def _email(draw: Draw, *, reads_as_spam: bool) -> str:
    own, other = (phrases.PITCH, phrases.WORK) if reads_as_spam else (phrases.WORK, phrases.PITCH)
    borrowed = draw() ** 2 * (0.2 if reads_as_spam else 0.08)
    body = []
    for _ in range(1 + int(3.6 * (-math.log(1 - draw())) ** 1.3)):
        source = phrases.EITHER if draw() < 0.2 else other if draw() < borrowed else own
        body.append(_sentence(draw, source))
    subject = _sentence(draw, phrases.SUBJECTS[reads_as_spam != (draw() < borrowed)])
    greeting, farewell = _sentence(draw, phrases.GREETINGS), _sentence(draw, phrases.FAREWELLS)
    text = f"Subject: {subject}\n{greeting}\n{' '.join(body)}\n{farewell}"
    return re.sub(" a (?=[aeio]|un[bl]|u[lp])", " an ", text)
