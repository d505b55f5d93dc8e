"""M2: from lemma and tag to the second half of the FAP."""

import pandas as pd

from wugflow.learning.neural.encoder_decoder import EncoderDecoderModel
from wugflow.settings.models import DeclaredM2


class M2(DeclaredM2, EncoderDecoderModel):
    def sequences(self, entries: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
        return entries["tap1"], entries["fap2"]
