"""The three notes that these derivations cite."""

from verify.derive import Note

math_knowledge = Note("math-knowledge.txt")
topic_models = Note("topic-models.txt")
formula_derivations = Note("formula-derivations.txt")
