"""Reading a sender's next document by those that a person has checked. No training is needed, so it works at once."""
