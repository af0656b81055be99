"""Values, points, and the elementary operators on them."""
