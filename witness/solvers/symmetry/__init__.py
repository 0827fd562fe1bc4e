"""Finding the symmetries of a cover or a table, and branching on their orbits."""
