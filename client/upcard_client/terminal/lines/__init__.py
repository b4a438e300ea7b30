"""Line mode: one question at a time, for pipes, screen readers and small terminals."""
