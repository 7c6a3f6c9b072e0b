"""A constant that the stamped store depends on."""

FREE = 50
