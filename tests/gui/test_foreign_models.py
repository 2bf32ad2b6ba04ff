import cpeditor
from tests.support.paths import MODELS

ACTS = "[Parameter]\na (enum) : x, x\nb (int) : 1, 2\n[Test Set]\nb,a\n2,*\n"


def test_an_import_shows_its_warnings_and_tests_and_is_never_saved_over(window, user):
    path = user.write(ACTS, "old.txt")
    user.open(path)
    user.wait(lambda: any("is repeated" in each.cause for each in window.document.problems))
    assert [frame.cells for frame in window.document.suite] == [("", "2")]
    user.choose_from_menu("File", "Save")
    user.answer_file_dialog(path.with_suffix(".yaml"))
    user.wait(path.with_suffix(".csv").exists)
    assert path.read_text() == ACTS
    assert len(cpeditor.load(path.with_suffix(".yaml")).parameters) == 2


def test_exporting_a_model_says_what_is_lost(window, user):
    user.open(MODELS / "accounts.yaml")
    user.choose_from_menu("File", "Export Model", "PICT model…")
    user.answer_file_dialog(user.folder / "accounts.pict")
    assert "Single marks" in user.read_message()
    assert len(cpeditor.load(user.folder / "accounts.pict").parameters) == 4
