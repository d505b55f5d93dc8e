"""The features of a lexicon's segments: from the user's table, a package's, or the IPA."""

from pathlib import Path

from wugflow.data.audit import Audit
from wugflow.data.files import paralex_package
from wugflow.data.headers import Layout
from wugflow.data.reading import read_table
from wugflow.data.table import Table
from wugflow.errors import InputError
from wugflow.phonology.features import Features, distinguished, ipa_features
from wugflow.phonology.transcription import Transcription
from wugflow.settings.inputs import Inputs, Source

_SIGNS = {"+": 1, "1": 1, "+1": 1, "-": -1, "−": -1, "-1": -1, "0": 0, "": 0}


def read_feature_table(inputs: Inputs, phonetic: bool) -> Table | None:
    """The one that the study names, or else the sounds table of a Paralex lexicon in sounds."""
    source, files = inputs.features, None
    if not source and phonetic and (package := paralex_package(inputs.lexicon.file)):
        files = package.get("sounds")
        source = Source(file=files[0], encoding=inputs.lexicon.encoding) if files else None
    return read_table(source, Layout(["segment"]), files) if source else None


def features_of(
    table: Table | None, own: bool, transcription: Transcription, audit: Audit
) -> dict[str, Features]:
    """`own` says that the table is the user's, which must then be of use."""
    inventory = transcription.inventory
    listed = _listed(table, transcription, own, audit) if table else {}
    found = {segment: listed[segment] for segment in inventory if listed.get(segment)}
    if table and found:
        audit.read("segments with your features", len(found), Path(table.name).name)
        values = [sorted(features.items()) for features in found.values()]
        alike = [s for s, own in zip(found, values, strict=True) if values.count(own) > 1]
        audit.flag("segments with the same features", alike, "they are made to differ a little")
        found = distinguished(found)
    elif table and own:
        raise InputError(f"{table.name} has none of the lexicon's segments. Use its notation.")
    elif transcription.ipa:
        found = ipa_features(inventory)
    if found or transcription.ipa:
        audit.flag("segments without features", [s for s in inventory if s not in found])
    return found


def _listed(
    table: Table, transcription: Transcription, own: bool, audit: Audit
) -> dict[str, Features]:
    segments = table.filled("segment").map(transcription.plain)
    table.refuse(segments.duplicated(), lambda n: f"{segments[n]!r} is listed twice. Delete one.")
    columns, others = {}, []
    for name, position in table.unused().items():
        signs = table.grid[position].str.replace(r"\.0$", "", regex=True).map(_SIGNS)
        if signs.isna().any() and own and signs.notna().mean() > 0.5:
            cells = table.grid[position]
            table.fail(row := signs.isna().idxmax(), f"{name} is {cells[row]!r}. Write +, - or 0.")
        # A package also has labels, and contours such as +,- that are neither value.
        if signs.isna().mean() >= 0.5 or not signs.any():
            others.append(name)
        else:
            columns[name] = signs.fillna(0), table.grid[position]
    audit.flag("columns not used", others, Path(table.name).name, every=True)
    # A table in 1 and 0 has no other way to write a minus.
    binary = not any((signs < 0).any() or (text == "+").any() for signs, text in columns.values())
    features: dict[str, Features] = {segment: {} for segment in segments}
    for name, (signs, text) in columns.items():
        signs = signs.mask(binary & text.str.startswith("0"), -1)
        for segment, sign in zip(segments[signs != 0], signs[signs != 0], strict=True):
            features[segment][name] = int(sign)
    return features
