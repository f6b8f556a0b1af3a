"""Text and sparse matrices to results. Knows no database."""
