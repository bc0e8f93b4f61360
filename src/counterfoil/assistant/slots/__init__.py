"""Each kind of value that a message can carry, with its one parser. Skills never parse text."""
