"""One module for each noun, with an `api_router` named `router`."""
