from ragjury.models.batch_cache import BatchCache


def asker(memory):
    computed = []

    def compute(keys):
        computed.extend(keys)
        return [None if key == "bad" else key.upper() for key in keys]

    return (lambda *keys: memory.recall(keys, compute)), computed


def test_each_answer_is_computed_once_and_the_least_recent_is_forgotten():
    ask, computed = asker(BatchCache(2))
    assert ask("a", "b", "a") == ["A", "B", "A"]
    for key in "acab":
        ask(key)
    assert computed == ["a", "b", "c", "b"]


def test_a_failure_is_tried_again():
    ask, computed = asker(BatchCache(2))
    assert ask("bad") == ask("bad") == [None]
    assert computed == ["bad", "bad"]


def test_a_key_over_the_capacity_stays_only_until_the_next():
    ask, computed = asker(BatchCache(3, cost=len))
    for key in ("huge", "huge", "a", "huge"):
        ask(key)
    assert computed == ["huge", "a", "huge"]
