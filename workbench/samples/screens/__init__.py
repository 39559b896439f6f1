"""Drawing the fictitious applications that the samples' workflows drive."""
