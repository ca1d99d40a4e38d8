"""Games and races that the server holds. docs/architecture.md says how the parts fit."""
