"""`grade`: a strategy's decisions in the simulator, priced by the exact coach."""
