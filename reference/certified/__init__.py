"""PCA with proven error bounds: data → exact scatter → guess → refinement → proof → result."""
