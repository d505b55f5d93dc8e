"""What the patterns add to a language's audit."""

import pandas as pd

from wugflow.data.audit import Audit, pairs
from wugflow.settings.inputs import WUG_SETS


def flag_fallbacks(table: pd.DataFrame, audit: Audit) -> None:
    wugs = table[table["dataset"].isin(list(WUG_SETS)) & table["fap_fallback"]]
    audit.flag(
        "wugs whose FAP is a fallback", pairs(wugs.drop_duplicates("id")), "their BAP stands in"
    )
