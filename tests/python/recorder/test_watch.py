import pickle

SUBJECT = """
    import os

    def check(n, word):
        if n == 100:
            return
        if word in ("open", "close"):
            return
        if word == os.environ.get("NO_SUCH_VARIABLE", "unset") + str(os.getpid()):
            return

    def count(limit):
        for i in range(limit):
            if i == 5000:
                return
"""


def distances(project, execution):
    texts = {branch.id: branch.text for branch in project.engine().branches()}
    return {(texts[id_], outcome): d for (id_, outcome), d in execution.distances.items()}


def test_each_test_case_has_its_own_distances(project, watched):
    module, execute = watched(SUBJECT)
    assert distances(project, execute(module.check, 93, "opn")).items() >= {
        (("n == 100", True), 7.0),
        (("n == 100", False), 0.0),
        (('word in ("open", "close")', True), 1.0),
    }
    module.check(1, "between test cases")
    assert distances(project, execute(module.check, 100, "")) == {
        ("n == 100", True): 0.0,
        ("n == 100", False): 1.0,
    }


def test_a_long_loop_gives_its_least_distance_and_few_records(project, watched):
    module, execute = watched(SUBJECT)
    execution = execute(module.count, 4998)
    assert distances(project, execution)["i == 5000", True] == 3.0
    assert len(execution.records) < 10_000
    assert distances(project, execute(module.count, 6000))["i == 5000", True] == 0.0


def test_every_comparison_gives_operands(watched):
    module, execute = watched(SUBJECT)
    execution = execute(module.check, 1.5, b"raw")
    assert execution.operands[:5] == [1.5, 100, b"raw", "open", "close"]
    assert pickle.loads(pickle.dumps(execution)) == execution


def test_otherwise_only_dynamic_pools_give_operands(project, watched):
    module, execute = watched(SUBJECT, every_comparison=False)
    execution = execute(module.check, 1, "w")
    assert 100 not in execution.operands
    assert any(str(operand).startswith("unset") for operand in execution.operands)
    assert distances(project, execution)["n == 100", True] == 99.0


def test_records_reach_the_pools_only_through_observe(project, watched):
    module, execute = watched(SUBJECT)
    records = execute(module.check, 1, "w").records
    engine = project.engine()
    assert not any(branch.taken_false for branch in engine.branches())
    engine.observe(records, "check(1, 'w')")
    assert [branch.taken_false for branch in engine.branches()[:3]] == [True] * 3
    assert engine.branches()[2].observed == 2
    assert not project.logs()
