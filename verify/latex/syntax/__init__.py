"""From tokens to lexemes, and the helpers for syntax trees."""
