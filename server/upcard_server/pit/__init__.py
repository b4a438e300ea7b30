"""What the copies of a table share: their rules, their chips, the evening and any match. Pure."""
