from cpeditor.gui.export.dialog import ExportDialog
from tests.gui.driver import grid_model


def open_dialog(user):
    user.click(user.window.frames.export_button)
    return user.dialog(ExportDialog)


def choose(user, dialog, row):
    user.click_item(dialog.formats, dialog.formats.model().index(row, 0))


def test_the_preview_follows_the_choice_which_is_remembered(user, window):
    user.open_example("transfer")
    user.generate("bc")
    dialog = open_dialog(user)
    user.wait(lambda: dialog.preview.toPlainText().startswith("frame_id,"))
    choose(user, dialog, 3)
    user.wait(lambda: '"frames"' in dialog.preview.toPlainText())
    assert dialog.path.name == "transfer.json"
    choose(user, dialog, dialog.formats.count() - 1)
    assert not dialog.export_button.isEnabled()
    dialog.template.setText(str(user.write("\n{{ nope }}", "bad.j2")))
    user.wait(lambda: "bad.j2:2" in dialog.notice.hint.text())
    template = user.write("{{ frames[0].inputs.due.year > 0 }}", "good.j2")
    dialog.template.setText(str(template))
    user.wait(lambda: dialog.preview.toPlainText() == "True")
    output = user.write("old", "out.txt")
    user.answer_export_dialog(output)
    assert "Replace it?" in user.answer("Replace")
    user.wait(lambda: "out.txt" in window.status.currentMessage())
    assert output.read_text() == "True"
    again = open_dialog(user)
    assert (again.template_path, again.path.parent) == (template, user.folder)
    again.reject()


def test_the_first_export_goes_beside_the_model(user, window):
    user.open(user.write(grid_model(2, 2)))
    user.generate("bc")
    user.click(window.frames.export_button)
    dialog = user.dialog(ExportDialog)
    assert dialog.path.parent == user.folder
    dialog.reject()
