"""Settings of the models that generalise from real words: MGL, GCM and speaker."""

from wugflow.settings.base import Settings


class MGLSettings(Settings):
    pass


class GCMSettings(Settings):
    pass


class SpeakerSettings(Settings):
    pass
