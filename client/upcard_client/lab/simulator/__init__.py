"""`simulate`: any strategy plays on the table's own engine, in a process of its own."""
