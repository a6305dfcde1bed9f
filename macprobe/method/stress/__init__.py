"""Stressing a map before it is trusted: the ballot, the devil's advocate and the debate."""
