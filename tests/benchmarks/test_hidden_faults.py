from benchmarks.relations import RIGHT_MIDPOINTS, SEARCHES, WRONG_MIDPOINTS, midpoints, shuffles


def test_wrong_midpoints_are_flagged_though_every_output_is_right():
    found = midpoints()
    assert {each.right_outputs for each in found.values()} == {SEARCHES}
    for midpoint in RIGHT_MIDPOINTS:
        assert set(found[midpoint].flagged.values()) == {0}
    for midpoint in WRONG_MIDPOINTS:
        assert found[midpoint].flagged["each probe halves the range"] > SEARCHES / 2
        assert found[midpoint].flagged["probes are logarithmic"] > 0


def test_a_biased_shuffle_is_flagged_and_a_fair_one_seldom():
    fair, biased = shuffles(fair_suites=20, biased_suites=5)
    assert (biased.given, biased.measured) == (5, 5)
    assert max(fair.given, fair.measured) <= 2
