"""The exact coach: move values, strategy charts and hints."""
