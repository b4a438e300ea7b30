"""Words, reports and CSV: what every part uses to show its results."""
