"""One module for each topic under tests/data, each with a `record` function."""
