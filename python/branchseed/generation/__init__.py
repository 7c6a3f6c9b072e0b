"""What branchseed's generators and adapters share. They import this package, and never each other.

| Module | Gives |
|---|---|
| cases | `Case` and its nodes: a test as an immutable tree. |
| scripts | `Script`: a case as lines of source. |
| recorded | `RecordedCall`: a call that `trace` saw, with its objects, as data. |
| supply | `Supply`: the engine's seeds and pools as such trees. |
| arranged | A seed's surroundings in that form. |
| targets | `Targets`: the uncovered goals, each with the tests that came nearest. |
| inquiries | `Inquiries`: the next seed to run, by the engine's scheduler. |
| consumers | How a test uses a generator, a coroutine or a context manager. |
| modules | The file that a module's name stands for. |
| names | The names that a piece of source binds and reads. |

A generator makes `Targets` and one `Inquiries` for them. It runs what `next` gives, offers each
execution to the targets with `approach`, and then reports it with `learn`.
"""
