"""The constraints as a domain expert meets them: sentences, explanations, marks and changes."""
