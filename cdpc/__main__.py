from cdpc.cli import main

main(prog_name="cdpc")
