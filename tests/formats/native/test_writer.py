from dataclasses import replace

import pytest

from cpeditor.base.problems import UsageError
from cpeditor.formats.native.reader import parse_native, read_native
from cpeditor.formats.native.writer import render_native, save_native
from cpeditor.model.elements import Category, Choice, Model, Outcome, Parameter, Rule, Unread


def edit(text, change):
    source = parse_native(text)
    return render_native(change(source.model), source)


def edit_category(text, change):
    def edited(model):
        parameter = model.parameters[0]
        parameter = replace(parameter, categories=(change(parameter.categories[0]),))
        return replace(model, parameters=(parameter,))

    head = "parameters:\n- name: p\n"
    return edit(head + text, edited).removeprefix(head)


def added(choices):
    return (*choices, Choice(name="new"))


def first(**changes):
    return lambda choices: (replace(choices[0], **changes), *choices[1:])


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        (" [ a,b ] # c\n", added, " [ a,b,new ] # c\n"),
        (" ['a']\n", added, " ['a', 'new']\n"),
        (" []\n", added, " [new]\n"),
        ("\n  - a\n\n  - b\n", added, "\n  - a\n\n  - b\n\n  - new\n"),
        (" [\n    a, # c\n  ]\n", added, " [\n    a, # c\n    new,\n  ]\n"),
        ("\n  - a # c\n", first(base=True), "\n  - {name: a, base: true} # c\n"),
        (" [a, b]\n", first(weight=2), " [{name: a, weight: 2}, b]\n"),
        ("\n  - name: a\n", first(error=True), "\n  - name: a\n    error: true\n"),
        (" [{base: YES, name: a}]\n", first(base=False), " [{name: a}]\n"),
        (" [{name: a, where: x}]\n", first(where="f(x, y)"), ' [{name: a, where: "f(x, y)"}]\n'),
        (" [{values: [ 1,'2' ]}]\n", first(values=("3", '"2"')), " [{values: [ 3,'2' ]}]\n"),
        ("\n  # A\n  - a\n  - b # B\n", lambda c: c[::-1], "\n  - b # B\n  # A\n  - a\n"),
        (" # c\n  - a # A\n", lambda _: (), " [] # c\n"),
        (" [{name: a, bse: 1}]\n", first(unread=()), " [{name: a}]\n"),
        (" [{name: a, bse: 1}]\n", first(name="b"), " [{name: b, bse: 1}]\n"),
        (" [{base: maybe, name: a}]\n", first(base=True), " [{base: true, name: a}]\n"),
        (" [{name: a, name: b}]\n", first(name=""), ' [{name: "", name: b}]\n'),
        (
            "\n  - description: |\n      old\n    name: a\n",
            first(description="new\nlines\n"),
            "\n  - description: |\n      new\n      lines\n    name: a\n",
        ),
    ],
)
def test_an_edit_follows_the_style_around_it(before, change, after):
    text = edit_category(f"  choices:{before}", lambda c: replace(c, choices=change(c.choices)))
    assert text == f"  choices:{after}"


def test_short_and_long_form_keep_their_comments():
    short = "  # why\n  if: 'q' # beside\n  choices: [ a,b ]\n"
    long = "  categories:\n  - name: C\n    # why\n    if: 'q' # beside\n    choices: [ a,b ]\n"
    assert edit_category(short, lambda category: replace(category, name="C")) == long
    assert edit_category(long, lambda category: replace(category, name="")) == short


def test_an_alias_is_written_out_when_its_anchor_is_removed():
    text = "parameters:\n- name: a # A\n  choices: &c [x]\n- name: b # B\n  choices: *c\n"
    after = edit(text, lambda model: replace(model, parameters=model.parameters[1:]))
    assert after == "parameters:\n# B\n- name: b\n  choices: [x]\n"


def test_a_new_file_is_tidy():
    choices = (Choice(name="a", base=True), Choice(name="no"))
    parameter = Parameter(name="p", categories=(Category(choices=choices),))
    model = Model(name="M", parameters=(parameter,), rules=(Rule(rule="!q"),))
    assert render_native(model, None) == (
        "format: 1\nname: M\nparameters:\n  - name: p\n    choices:\n"
        '      - {name: a, base: true}\n      - no\nconstraints:\n  - rule: "!q"\n'
    )


def test_literals_that_are_not_plain_yaml_become_strings():
    values = (("a", "x, y"), ("b", "[1,"), ("c", ""), ("d", '[1.10,"é"]'), ("d", "2"))
    text = render_native(Model(outcomes=(Outcome(values=values),)), None)
    (outcome,) = parse_native(text).model.outcomes
    assert outcome.values == (("a", '"x, y"'), ("b", '"[1,"'), ("c", '""'), ("d", '[1.10, "é"]'))
    assert "'d' is repeated" in outcome.unread[0].cause


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_saving_keeps_encoding_and_line_ends(tmp_path, encoding):
    path = tmp_path / "model.yaml"
    path.write_bytes("# é😀\r\nname: a".encode(encoding))
    source = read_native(path)
    save_native(replace(source.model, name="b", description="c"), source, path)
    assert path.read_bytes() == "# é😀\r\nname: b\r\ndescription: c".encode(encoding)


@pytest.mark.parametrize("model", [Model(name="\ud800"), Model(unread=(Unread("k", "", ""),))])
def test_what_cannot_be_written_leaves_the_file_alone(tmp_path, model):
    path = tmp_path / "model.yaml"
    path.write_text("old")
    with pytest.raises(UsageError, match="cannot be"):
        save_native(model, None, path)
    assert path.read_text() == "old"
