"""The machine that runs a compiled grammar: kernel, engine and stepper."""
