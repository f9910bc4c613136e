"""The REST API. `routes` lists it."""
