// Catch2 2 generates main() here. Catch2 3 brings its own.
#define CATCH_CONFIG_MAIN
#include "tests/catch.h"
