"""The tools and the model as the page shows them: shelf, editors, approval and model settings."""
