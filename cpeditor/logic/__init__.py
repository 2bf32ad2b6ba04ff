"""What is feasible, and why not: all use of Z3, decision diagrams and networkx."""
