"""One module for each noun, with an `APIRouter` named `router`. Its paths are served under /api/v1."""
