"""Rules for the source that no linter has."""

import ast
from pathlib import Path

SOURCE = Path(__file__).parent.parent / "otdsl"
TREES = {path.relative_to(SOURCE).as_posix(): ast.parse(path.read_text("utf-8")) for path in SOURCE.rglob("*.py")}


def found(test):
    return [f"{name}:{node.lineno}" for name, tree in TREES.items() for node in ast.walk(tree) if test(node)]


def is_truth_value(node):
    if isinstance(node, ast.Call):
        return isinstance(node.func, ast.Name) and node.func.id in ("bool", "any", "all", "isinstance")
    return isinstance(node, ast.Compare | ast.BoolOp) or (
        isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    )


def repeats_by_truth(node):
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)):
        return False
    text = isinstance(node.left, ast.Constant) and isinstance(node.left.value, str)
    return (text or isinstance(node.left, ast.List | ast.Tuple | ast.JoinedStr)) and is_truth_value(node.right)


def test_no_text_or_list_is_multiplied_by_a_truth_value():
    assert repeats_by_truth(ast.parse('"s" * (n > 1)').body[0].value)
    assert found(repeats_by_truth) == []


def test_every_public_class_has_a_sentence():
    assert (
        found(lambda node: isinstance(node, ast.ClassDef) and node.name[0] != "_" and not ast.get_docstring(node)) == []
    )


def test_no_folder_has_more_than_fifteen_modules():
    sizes = {folder.name: len(list(folder.glob("[!_]*.py"))) for folder in {(SOURCE / name).parent for name in TREES}}
    assert {name: size for name, size in sizes.items() if size > 15} == {}
