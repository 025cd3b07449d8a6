"""Stories to the measures of Ma et al. and of DICE."""
