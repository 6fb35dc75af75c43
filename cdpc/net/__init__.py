"""Training a grammar's net, repairs included."""
