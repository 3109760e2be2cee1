"""All the formal concepts of a context, with their covers. Lattices and factors are made from them."""
