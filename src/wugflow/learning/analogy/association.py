"""The evidence that a property's value goes with certain changes."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import betaln, logsumexp

from wugflow.learning.properties import BLANK, Numbers

# How many words the expectation is worth that a change's words have a value as often as any.
_PRIOR_WORDS = 2


def log_odds(
    values: Numbers, changes: NDArray[np.intp], weights: NDArray[np.float64]
) -> dict[int, float]:
    """For each value, the log odds that it is tied to some change. Each row is a word.

    For one change, the Bayes factor compares two accounts of how many of its words have the value:
    a rate of their own (beta-binomial), or the rate of all words. The factors are averaged over
    the words' changes. A value that under half of the words have must make up for that in
    proportion, since it would leave little to learn from. One that a single word has tells nothing.

    >>> gender = np.array([[1], [1], [1], [2], [2], [2]])
    >>> plurals = np.array([0, 0, 0, 1, 1, 1])
    >>> f"{np.exp(log_odds(gender, plurals, np.ones(6))[1]):.1f} to 1"
    '2.0 to 1'
    """
    _, changes = np.unique(changes, return_inverse=True)
    stated = values != BLANK
    # A property with a value for each word would otherwise fill the memory.
    values = np.where(np.bincount(values.ravel())[values] > 1, values, BLANK)
    found, first, value_of = np.unique(values, return_index=True, return_inverse=True)
    having = np.zeros((changes.max() + 1, len(found)))
    np.add.at(having, (changes[:, None], value_of.reshape(values.shape)), weights[:, None] * stated)
    # Words with a blank say nothing about that property.
    by_property = np.zeros((len(having), values.shape[1]))
    np.add.at(by_property, changes, weights[:, None] * stated)
    total = by_property[:, first % values.shape[1]]

    usable = (found != BLANK) & (having.sum(axis=0) > 1.5) & ((total - having).sum(axis=0) > 0.5)
    having, total = having[:, usable], total[:, usable]
    lacking, rate = total - having, having.sum(axis=0) / total.sum(axis=0)
    a, b = _PRIOR_WORDS * rate, _PRIOR_WORDS * (1 - rate)
    own_rate = betaln(having + a, lacking + b) - betaln(a, b)
    same_rate = having * np.log(rate) + lacking * np.log(1 - rate)
    odds = logsumexp(own_rate - same_rate, b=total / total.sum(axis=0), axis=0)
    odds += np.log(np.minimum(1, 2 * rate))
    return dict(zip(found[usable].tolist(), odds.tolist(), strict=True))
