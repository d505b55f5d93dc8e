"""One character per segment, so that string methods can do the work."""

VARIABLE = "+"
EDGE = "#"
_FIRST_CODE = ord("A")


class Alphabet(dict[str, str]):
    """Gives each segment a character when first met. The variable `+` stands for itself.

    Characters below "A" are never given out, so they are free for use as markers.

    >>> alphabet = Alphabet()
    >>> alphabet.encode("tʃ iː t + ʃ")
    'ABC+D'
    >>> alphabet.decode("A+C")
    'tʃ + t'
    """

    def __init__(self) -> None:
        super().__init__({VARIABLE: VARIABLE})
        self.segments = {VARIABLE: VARIABLE}

    def __missing__(self, segment: str) -> str:
        code = self[segment] = chr(_FIRST_CODE + len(self) - 1)
        self.segments[code] = segment
        return code

    def encode(self, text: str) -> str:
        return "".join(map(self.__getitem__, text.split()))

    def decode(self, word: str) -> str:
        return " ".join(map(self.segments.__getitem__, word))
