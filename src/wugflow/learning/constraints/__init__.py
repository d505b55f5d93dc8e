"""Maximum entropy grammars. A constraint asks for a change, or bans it, in a context."""
