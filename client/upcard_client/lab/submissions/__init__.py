"""Finds the students' strategies in a folder, a zip or a course site's export."""
