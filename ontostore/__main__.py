from ontostore.cli import command_line

command_line()
