"""Runs a case whose inputs take shape as the code uses them; explore/wishes.py has the idea.

| Module | Job |
|---|---|
| filling | One such run, from the case with blanks to the case with values. |
| take | Its pins, its wishes, and who is asking. |
| lines | What a line of the user's source names. |
| blank, cell | The value that the code gets, and what has become of it. |
| kinds | What a use says about that. |
| texts, numbers, containers, things | What a blank can become. |
| intercepts | The built-in functions and parsers that must know of blanks. |
| files, commands, outside | Files; command lines; and variables, input, the clock and patches. |
| sources | The table of what is outside. |
"""
