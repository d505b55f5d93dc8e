"""M1: from lemma, tag, BAP and FAP to the form."""

import pandas as pd

from wugflow.learning.neural.encoder_decoder import EncoderDecoderModel
from wugflow.settings.models import DeclaredM1

# Segments have no spaces and `+` is the variable, so `++` can be no segment.
_BOUNDARY = " ++ "


class M1(DeclaredM1, EncoderDecoderModel):
    def sequences(self, entries: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
        source = entries["tap1"]
        for pattern in ("bap1", "bap2", "fap1", "fap2"):
            source = source + _BOUNDARY + entries[pattern]
        return source, entries["tap2"]
