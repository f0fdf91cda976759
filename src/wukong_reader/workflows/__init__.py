"""The jobs that a user starts: train, evaluate, calibrate, export, the OOD study and doctor."""
