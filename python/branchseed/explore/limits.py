"""Every bound on what `explore` builds, runs and writes."""

# One test case in the sandbox.
CPU_SECONDS = 0.5
WALL_FACTOR = 10  # A test that waits, and so uses no CPU, gets this many times the CPU limit.
REPEATS = 20_000  # Statements in a row that have run before, after which a case counts as hung.
REPEATS_FACTOR = 3  # Or this many times as many as in any case that has ended.
SLEEP_SECONDS = 0.25
IMPORT_SECONDS = 60.0
LATE_IMPORT_SECONDS = 3.0  # Added once to a test that imports something.
MEMORY_BYTES = 512 << 20  # On top of what the imported module needs.
FILE_BYTES = 16 << 20
CLOCK_READINGS = 20_000  # The clock stands still, so a case that reads it more is waiting.
TESTS_PER_FORK = 250
REPEATED_IMPORTS = 100  # Of modules by new forks, before the sandbox imports them once for all.
OVERLAY_BYTES = 256 << 20  # For all that is written outside the scratch folder.

# Arranging the import.
IMPORT_ATTEMPTS = 60
FILE_ROUNDS = 12  # Each may find more files that need a stand-in.
TRIED_LITERALS = 12  # Of the failing code, as a made-up variable's value.
STAND_IN_BYTES = 64 << 10
SECRET_LENGTH = 4  # A shorter one would be found in any text.

# The check for changed module state.
STATE_OBJECTS = 500  # In the search; the checks of the written tests look at the next number.
STATE_OBJECTS_CHECKED = 200_000
STATE_ITEMS = 300  # Of a larger container only the length is compared in the search.
RESETS = 6  # Attributes that one test may set back by name. With more it imports anew.
RESET_LENGTH = 60  # Characters of such an attribute's value.

# The catalog.
FOREIGN_CLASSES = 80
HINT_DEPTH = 4

# Test cases.
STEPS = 6
MOST_STEPS = 14  # With those that restore a recorded state.
NESTING = 3
ITEMS = 12
TEXT_LENGTH = 2_000
CASE_LENGTH = 80_000  # Characters of source.

# Recorded calls.
CALLS_PER_GOAL = 6
REENACTED_CALLS = 400
BUDGET_PER_CALL = 10  # Executions of the budget for each of those.
CALLS_FOR_OBJECTS = 40  # Far from every goal, and rebuilt only for what they pass.
REBUILT_LENGTH = 2_500  # Characters of source for one object.
FILLINGS = 12  # Tries at a constructor's arguments that were not recorded.
RESTORING_STEPS = 10
GRAFTS = 5  # Variants of a recorded call, for one seed.

# Blanks.
BLANK_DEPTH = 12  # Attributes, items and results, from an input to its innermost part.
BLANK_ITEMS = 16
USES_OF_BLANKS = 20_000  # In one run.
COSTLY_USES = 600  # Runs with this many get half of their turns, once they gain nothing.
REPLIES = 300  # Of one mock, in one run.
WISHES = 500  # Of one run.
IDLE_TAKES = 60  # In a row without a new course, after which blanks get few turns.
LOST_TAKES = 3  # Runs of one sketch that hang or crash.
REPAIRS_OF_TAKES = 4  # For each accident.
CLAIMS = 3  # Runs with values for one goal or line that a run with blanks has covered.
OPTIONAL_STEPS = 8  # Methods that may be called on an object first.

# The search.
BUDGET = 2_000
REMEMBERED_VALUES = 24  # Per parameter name and per class.
DYNAMIC_CONSTANTS = 200  # Per type, in the global pool.
DUPLICATES_IN_A_ROW = 300  # After that many the search has nothing new to run.
INTERNAL_ERRORS = 100  # After that many the search stops, and what it found is written.
PATIENCE = 300  # Executions without a gain, after which a search may give up. It gets more:
PATIENCE_PER_GOAL = 15  # For each open goal, where only some are wanted.
PATIENCE_PER_EXECUTION = 0.75  # Else for each execution up to the last gain.
BETTER_TRIES = 30  # For a goal whose test rests on a mock, or ends in an accident.
HANG_COST = 50  # Executions that a timeout counts for, in a search that may give up.
SLOW_SECONDS = 0.2  # Cases that take longer get the next part of a search that is short of time.
SLOW_SHARE = 0.3
EDGE_STARTS = 2  # Tests that are moved towards one edge, each in this many ways:
EDGE_TRIES = 6
PROBES = 60  # Calls with an empty argument, once every goal is covered.
REPAIRS = 5  # Of type errors, per callable.
CALLS_WITHOUT_SUCCESS = 30  # Per callable, once every goal is covered.

# The written file.
PURPOSES = 4  # Tests into which one is split.
SHRINK_RUNS = 24  # Per test, and one more for each so many characters of it:
CHARACTERS_PER_SHRINK_RUN = 8
MOST_SHRINK_RUNS = 280
SHRINK_SECONDS = 30  # For all tests, or half of `--seconds` if that is more.
MUTANT_RUNS = 3_000  # In all.
MUTANT_TESTS = 8  # Of the chosen tests, that one mutant meets. Then of the others:
OTHER_MUTANT_TESTS = 24
STRONGER_TESTS = 0.5  # Added for mutants, for each test that covers something.
STRONGER_FLAWS = 3  # The most that such a test may have.
TEXT_PIECES = 16  # Words and signs of a text that is made plainer one by one.
EXAMPLE_LENGTH = 60  # Of a text from the project's docs, calls and recordings.
HEAD_LINES = 20  # Their comments name authors and licences, and hold no examples.
USAGE_BYTES = 1_500_000  # Of the project's files that are scanned for examples, the nearest first.
VOCABULARY_FILES = 6
PROPOSED_PARTS = 60  # Of one object, among which the assertions are chosen.
LITERAL_LENGTH = 400
ASSERTED_ATTRIBUTES = 6
ASSERTED_LINES = 6  # Of output. Of more, only the last is asserted.
POSITIONAL = 3  # With more arguments, all go by name.
PARAMETERS = 4  # Of a test with cases.
REASONS = 6  # The conditions that a test may be named after.
NAMING_GOALS = 24  # Of a test's outcomes, among which those are chosen.
NAME_LENGTH = 80
VARIABLE_LENGTH = 11  # An object of a class with a longer name goes by its last word.
ID_LENGTH = 52
FIXTURE_USERS = 3
FAMILIAR_SET_UPS = 3  # Of earlier tests, tried in the place of a test's own.
GENUINE_LENGTH = 200  # Characters of source for an object that takes the place of a mock.
LOOKALIKES = 3  # Classes that are tried for one stand-in, and fields that are assigned to one.
FILLED_CONTAINERS = 3  # Empty ones that get an item, in one test.
TELLING_TESTS = 6  # Others that are tried in the place of a test which shows nothing.
RICHER_TESTS = 24  # Variants of such a test, or of one that its negated condition would pass.
FIXTURE_LENGTH = 30  # Characters of source. A shorter set-up is repeated.
FINDINGS = 5  # Per module, besides those that take a goal which nothing else does.
MESSAGE_LENGTH = 60
LOGGED_LENGTH = 110  # Of a longer message, the start is asserted.
OUTPUT_LENGTH = 46
LINE_LENGTH = 88
HASH_SEEDS = 3
HASH_SEEDS_WITH_SETS = 10  # Two items in a set keep their order under every other hash seed.
SANDBOXES = 2  # At once, for those hash seeds. Other modules may be using the other cores.
