class Settings:
    PREFIX = "/api/v2"
    STAFF_KEY = "k-" + "7" * 6
    HEAVIEST = 31_500
