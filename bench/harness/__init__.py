"""Races simdnn against its peers. bench/README.md has the commands and the method."""
