"""praxisd looks after the notes that AI agents keep for themselves."""
