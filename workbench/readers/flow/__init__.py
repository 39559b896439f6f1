"""Evidence written by openadapt-flow, in all four generations of its formats."""
