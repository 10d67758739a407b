from subtui.cli.main import run

run()
