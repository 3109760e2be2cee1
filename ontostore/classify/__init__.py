"""What classifying is in every kind: rows are placed as arrays, in batches, and answers are made from those."""
