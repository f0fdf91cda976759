"""Working on many files in other processes, on this machine or on a Ray cluster, past those that hang or crash."""
