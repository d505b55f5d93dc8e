"""The alignment of two words, and the two patterns read from it.

A word here is a string with one character per segment (see `Alphabet`).
"""

Block = tuple[int, int, int]


def equal_blocks(a: str, b: str) -> list[Block]:
    """(start in a, start in b, length) of the blocks that difflib's SequenceMatcher matches.

    It takes the longest shared stretch, the earliest if several tie, and recurses on both sides.
    `str.find` does that several times faster than difflib itself.

    >>> equal_blocks("aptail@n", "apg@tailt")
    [(0, 0, 2), (2, 4, 4)]
    """
    return _blocks(a, b, 0, 0)


def _blocks(a: str, b: str, a_offset: int, b_offset: int) -> list[Block]:
    start = size = i = 0
    length = len(a)
    if a in b:
        size = length
    while i + size < length:
        if a[i : i + size + 1] in b:
            start = i
            size += 1
        else:
            i += 1
    if not size:
        return []
    j = b.find(a[start : start + size])
    blocks = _blocks(a[:start], b[:j], a_offset, b_offset) if start and j else []
    blocks.append((a_offset + start, b_offset + j, size))
    a_end, b_end = start + size, j + size
    if a_end < length and b_end < len(b):
        blocks += _blocks(a[a_end:], b[b_end:], a_offset + a_end, b_offset + b_end)
    return blocks


def bap(lemma: str, form: str) -> tuple[str, str]:
    """The broad alternation pattern: what the words share becomes a variable.

    >>> bap("aptail@n", "apg@tailt")
    ('++@n', '+g@+t')
    >>> bap("anSpil@n", "anSpil@nt")
    ('+', '+t')
    """
    left = right = ""
    a_end = b_end = 0
    for i, j, size in equal_blocks(lemma, form):
        left += lemma[a_end:i] + "+"
        right += form[b_end:j] + "+"
        a_end, b_end = i + size, j + size
    return left + lemma[a_end:], right + form[b_end:]


def common_pattern(a: str, b: str) -> str:
    """The dual of the BAP: what the words do not share becomes a variable.

    >>> common_pattern("apg@zuxt", "apg@lOxt")
    'apg@+xt'
    >>> common_pattern("apg@lOxt", "apg@rYkt")
    'apg@+t'
    """
    pattern = ""
    a_end = b_end = 0
    for i, j, size in equal_blocks(a, b):
        if i > a_end or j > b_end:
            pattern += "+"
        pattern += a[i : i + size]
        a_end, b_end = i + size, j + size
    return pattern + "+" if a_end < len(a) or b_end < len(b) else pattern
