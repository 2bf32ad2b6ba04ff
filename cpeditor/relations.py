"""The public names for writing relations. They need only the standard library."""

from cpeditor.probe.relations import Call, MetamorphicRelation, ProbabilisticRelation, Relation

__all__ = ["Call", "MetamorphicRelation", "ProbabilisticRelation", "Relation"]
