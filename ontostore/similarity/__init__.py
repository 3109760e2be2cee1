"""From a table to an approximation space: which rows are alike. Nothing here loads more than numpy."""
