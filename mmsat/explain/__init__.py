"""Small cores, and proofs that they are inconsistent, as data."""
