import os

MODE = "fast"
RETRIES = int(os.environ.get("DEPOT_RETRIES", "3"))
