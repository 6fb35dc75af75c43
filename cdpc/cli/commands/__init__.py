"""The commands, in one module for each job. `cdpc.cli.main` lists them."""
