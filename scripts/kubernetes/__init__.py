"""The tables of crates/kube, and their comparison with a real API server."""
