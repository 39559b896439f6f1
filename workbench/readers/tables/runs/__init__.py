"""What rows say of their runs beyond the fields: identities, copies, retries and durations."""
