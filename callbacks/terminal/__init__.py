"""What the command line shows and asks. Only an answer goes to standard output."""
