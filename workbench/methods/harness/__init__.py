"""The LLMO evaluation harness: accuracy, calibration, refusal, escalation and replay."""
