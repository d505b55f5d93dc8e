"""Derived words that inflect as their base does, such as *undertake* and *mistake*."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping

_SHORTEST_BASE = 3


def family_shares(
    changes: Mapping[str, Hashable],
    weights: Mapping[str, float],
    bases: int,
    syllables: Callable[[str], int],
) -> dict[str, float]:
    """Each lemma's share of its family's one vote, given its usual change and its weight.

    A derived word is a prefix and another lemma with the same change. A prefix has a vowel, and
    comes before at least this many `bases`.

    >>> changes = {"take": 1, "retake": 1, "make": 2, "remake": 2, "intake": 1}
    >>> family_shares(changes, dict.fromkeys(changes, 1), 2, lambda prefix: 1)
    {'take': 0.5, 'retake': 0.5, 'make': 0.5, 'remake': 0.5, 'intake': 1.0}
    """
    # A lemma that hardly counts founds no family.
    known = {lemma: change for lemma, change in changes.items() if weights[lemma] >= 0.5}
    cuts = {
        lemma: [
            cut
            for cut in range(len(lemma) - _SHORTEST_BASE, 1, -1)
            if lemma[cut:] in known and known[lemma[cut:]] == change and syllables(lemma[:cut])
        ]
        for lemma, change in changes.items()
    }
    prefixes = Counter(lemma[:cut] for lemma in known for cut in cuts[lemma])
    roots, sizes = {}, defaultdict[str, float](float)
    for lemma, own in cuts.items():
        roots[lemma] = next((lemma[cut:] for cut in own if prefixes[lemma[:cut]] >= bases), lemma)
        sizes[roots[lemma]] += min(1, weights[lemma])
    return {lemma: 1 / max(1, sizes[root]) for lemma, root in roots.items()}
