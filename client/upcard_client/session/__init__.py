"""What one player knows, may do and is told. No I/O: both terminal front ends share it."""
