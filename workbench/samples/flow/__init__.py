"""Writing synthetic campaigns in the file format of openadapt-flow 2.4, from plain values."""
