"""For each rule: its code, a change to a go that must not raise it, and one that must."""
