"""`branchseed pynguin`: stock Pynguin, with tests aimed at the goals that it has not covered."""
