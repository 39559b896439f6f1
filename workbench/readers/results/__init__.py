"""Read the results of test tools: JUnit XML, Robot Framework, Inspect and promptfoo."""
