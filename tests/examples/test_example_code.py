"""The bundled code does what its models and comments say."""

import datetime
import json
import runpy

import pytest

import cpeditor
from cpeditor.base.resources import examples


def code_of(name):
    return runpy.run_path(str(examples()[name].with_suffix(".py")))[name]


def states(*readings, mode="auto"):
    """Each reading is a temperature, or what differs from a closed, occupied room."""
    thermostat = code_of("thermostat")
    usual = {"mode": mode, "window": "closed", "occupied": True, "minutes": 10}
    changes = (each if isinstance(each, dict) else {"temperature": each} for each in readings)
    return [thermostat(**usual | each) for each in changes]


@pytest.mark.parametrize("name", ["next_date", "triangle", "thermostat"])
def test_the_code_refuses_exactly_the_error_frames(name):
    for frame in cpeditor.generate(cpeditor.load(examples()[name]), "each-choice"):
        if frame.kind == "error":
            with pytest.raises(ValueError, match=r"\w"):
                code_of(name)(**frame.inputs)
        else:
            assert code_of(name)(**frame.inputs)


@pytest.mark.parametrize("year", [1900, 2000, 2023, 2024])
def test_next_date_agrees_with_the_standard_library(year):
    next_date, first = code_of("next_date"), datetime.date(year, 1, 1)
    days = [(first + datetime.timedelta(n)).timetuple()[:3] for n in range(367)]
    assert [next_date(*day) for day in days[:-1]] == days[1:]


def test_within_the_band_the_thermostat_carries_on_as_it_was():
    assert states(21, 19, 21, 22) == ["idle", "heating", "heating", "idle"]
    assert states(21, 23, 21, 20) == ["idle", "cooling", "cooling", "idle"]


def test_the_unit_rests_before_it_starts_again_unless_it_freezes():
    soon = {"temperature": 30, "minutes": 4}
    assert states(10, soon, soon, soon) == ["heating", "idle", "idle", "cooling"]
    assert states(10, 22, {"temperature": 4, "minutes": 1}) == ["heating", "idle", "heating"]


def test_the_goal_is_relaxed_only_after_a_long_absence():
    away = {"temperature": 19, "occupied": False, "minutes": 15}
    assert states(away, away, 19) == ["heating", "idle", "heating"]


def test_frost_overrides_the_mode_and_an_open_window():
    assert states(4, 5, mode="cool") == ["heating", "idle"]
    assert states(*({"temperature": t, "window": "open"} for t in (5, 4))) == ["idle", "heating"]


def test_the_search_is_right_despite_its_fault():
    search = code_of("search")
    for size in range(20):
        assert [key for key in range(-3, 45) if search(size, key)] == list(range(0, 2 * size, 2))


def test_only_a_relation_shows_the_fault_in_the_search_and_its_line_is_first(cli):
    done = cli("assess", "example:search", "--no-compare", "--mutants", "0", "--json")
    found = json.loads(done.out)
    assert done.status == 1
    assert {each["status"] for each in found["results"]} == {"passed"}
    verdicts = {each["name"]: each["verdict"] for each in found["relations"]}
    assert verdicts == {"halving": "faulty", "mirroring": "possibly correct"}
    first, second, *_ = found["suspects"]
    lines = examples()["search"].with_suffix(".py").read_text(encoding="utf-8").splitlines()
    assert "The planted fault" in lines[first["line"] - 1]
    assert first["interlocutory"] > second["interlocutory"]
