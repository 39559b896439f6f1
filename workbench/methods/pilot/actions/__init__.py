"""What people do in a pilot: sampling, blinded sheets and rulings."""
