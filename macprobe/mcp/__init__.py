"""The front end for coding agents: a Model Context Protocol server on stdio."""
