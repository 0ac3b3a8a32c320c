"""The `gen` block."""

import re
from collections.abc import Sequence

import numpy as np

from otdsl.compiler.alterations import assignments, blends, changes
from otdsl.compiler.con import marking
from otdsl.compiler.descriptions import Describer
from otdsl.compiler.matrices import quoted_class, specifications, stress_levels
from otdsl.compiler.scope import Context, Scope
from otdsl.compiler.templates import syllable_templates
from otdsl.compiler.words import STRUCTURES, require
from otdsl.constraints.conditions import Variable
from otdsl.constraints.evaluators import Selection
from otdsl.constraints.properties import InClass
from otdsl.diagnostics import error
from otdsl.forms.candidates import MAX_TERMINALS
from otdsl.gen.edits import Coalesce, Delete, Insert, Swap
from otdsl.gen.features import Change, Link, SetStress
from otdsl.gen.feet import ParseFeet, ParseWord
from otdsl.gen.filters import Forbid
from otdsl.gen.moras import AssignMora, DeleteMora, InsertMora, MoraStep, RelinkMora
from otdsl.gen.morphology import ChooseAllomorphs, Copy, Move
from otdsl.gen.pipeline import Either
from otdsl.gen.step import Step
from otdsl.gen.syllables import Syllabify
from otdsl.syntax import tree

_BUILDS = {"syllabify": "σ", "foot": "Ft", "word": "head Ft", "link": "autosegment", "copy": "copy"}


def all_steps(steps: Sequence[tree.Step]) -> list[tree.Step]:
    return [inner for step in steps for inner in (step, *all_steps([s for branch in step.branches for s in branch]))]


def has_moras(steps: Sequence[tree.Step]) -> bool:
    return any(
        step.verb in ("insert_mora", "assign_mora", "relink")
        or (step.verb == "delete" and re.match(r"delete\s+(μ|µ|mora)\b", step.span.text))
        for step in all_steps(steps)
    )


def _builds(step: tree.Step) -> set[str]:
    return {_BUILDS.get(step.verb, ""), "head σ" * (step.verb == "foot" and step.headed)}


def size_range(word: tree.Word, least: int = 1) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,4})(?:(?:\.\.|-)([0-9]{1,4}))?", word.text)
    if not match or not least <= int(match[1]) <= int(match[2] or match[1]) <= MAX_TERMINALS:
        raise error(
            "bad-number", f"{word.text} is not a size from {least} to {MAX_TERMINALS}", word.span, "as in 2 or 1..2"
        )
    return int(match[1]), int(match[2] or match[1])


class GenCompiler:
    """Each method `_verb` compiles the step that `ot.lark` calls by that name."""

    def __init__(self, scope: Scope, gen: tree.Gen | None) -> None:
        self.scope, self.alphabet = scope, scope.alphabet
        self.written = gen.items if gen else ()
        self.links = 0
        self._parsed = False  # in a parallel GEN, by the steps so far
        scope.serial = bool(gen and gen.serial)

    def compile(self) -> list[Step]:
        scope = self.scope
        given = {"μ"} if self.alphabet.bare or scope.lexicon.notation.moraic else set()
        in_all = given.union(*map(_builds, all_steps(self.written)))
        in_all = set(STRUCTURES) if scope.problems.is_broken("gen") else in_all
        scope.built = set(in_all) if scope.serial or scope.problems.is_broken("gen") else given
        steps = self._steps(self.written)
        scope.built = in_all
        return steps

    def _steps(self, written: Sequence[tree.Step]) -> list[Step]:
        steps = []
        for each in written:
            with self.scope.problems.noting():
                step: Step = getattr(self, f"_{each.verb}")(each, Describer(self.scope))
                step.span = each.span
                if isinstance(step, MoraStep) and self.alphabet.long.any():
                    step.writes |= {"symbol"}  # ī without its second mora is i
                if "order" in step.writes and not isinstance(step, Either) and self._parsed:
                    message = "this step alters the string after it has been parsed"
                    raise error("step-order", message, each.span, "put it before every `parse` step")
                steps.append(step)
                self._parsed |= each.verb in ("syllabify", "foot") and not self.scope.serial
            self.scope.built |= _builds(each)
        return steps

    def _bound(self, step: tree.Step) -> int | None:
        bound = Context().number(step.bound) if step.bound else None
        return int(bound != 0) if self.scope.serial else bound

    def _target(self, step: tree.Step, index: int = 0) -> tree.Description:
        target = step.targets[index]
        assert isinstance(target, tree.Description)
        return target

    def _nodes(self, step: tree.Step, describer: Describer, *sorts: str) -> Selection:
        selection = describer.selection(self._target(step), Context(), sort="terminal")
        if selection.variable.sort not in sorts or selection.variable.form != "output":
            kinds = " or ".join(sorts).replace("terminal", "σ" if self.alphabet.bare else "segment")
            raise error("wrong-sort", f"`{step.verb}` works on an output {kinds}", step.targets[0].span)
        return selection

    def _segmental(self, step: tree.Step) -> None:
        if self.alphabet.bare:
            hint = 'bare syllables change their weight with `change "H" to "L"`'
            raise error("no-segments", "this step needs an alphabet of segments", step.span, hint)

    def _choose(self, step: tree.Step, describer: Describer) -> Step:
        return ChooseAllomorphs()

    def _delete(self, step: tree.Step, describer: Describer) -> Step:
        sites = self._nodes(step, describer, "terminal", "μ", "morpheme")
        if sites.variable.sort != "μ":
            return Delete(sites, self._bound(step))
        self._segmental(step)
        return DeleteMora(sites, self._bound(step))

    def _insert(self, step: tree.Step, describer: Describer) -> Step:
        symbols, bound = np.flatnonzero(quoted_class(step.words[0], self.alphabet)).tolist(), self._bound(step)
        if bound is None:
            fix = f"{step.span.text} up to 1"
            raise error("no-bound", "insertion without a bound never ends", step.span, f"write `{fix}`", fix=fix)
        return Insert(symbols, bound)

    def _insert_mora(self, step: tree.Step, describer: Describer) -> Step:
        self._segmental(step)
        return InsertMora(describer.sites(self._target(step)), self._bound(step))

    def _assign_mora(self, step: tree.Step, describer: Describer) -> Step:
        self._segmental(step)
        return AssignMora(describer.sites(self._target(step)))

    def _relink(self, step: tree.Step, describer: Describer) -> Step:
        self._segmental(step)
        if self.scope.serial:
            raise error("not-serial", "a pass of Harmonic Serialism starts with no stranded mora to relink", step.span)
        return RelinkMora(describer.sites(self._target(step)))

    def _change(self, step: tree.Step, describer: Describer) -> Step:
        sites = describer.sites(self._target(step))
        if [word.text for word in step.words] == ["stress"] and "stress" not in self.alphabet.features:
            return SetStress(sites, None, self._bound(step))
        pairs = changes(step, sites.symbols(self.alphabet), describer)
        return Change(sites, pairs, self.alphabet.vowels, self._bound(step), obligatory=False)

    def _replace(self, step: tree.Step, describer: Describer) -> Step:
        old, new = (quoted_class(word, self.alphabet) for word in step.words)
        site = Variable(0, "output", "terminal")
        pairs = np.outer(old, new) & ~np.eye(len(old), dtype=bool)
        return Change(Selection(site, InClass(site, old)), pairs, self.alphabet.vowels, self._bound(step), False)

    def _assign(self, step: tree.Step, describer: Describer) -> Step:
        sites, wanted = describer.sites(self._target(step)), specifications(step.words[0], Context())
        if [each.name.text for each in wanted] == ["stress"] and "stress" not in self.alphabet.features:
            return SetStress(sites, stress_levels(wanted[0])[0])
        pairs = assignments(wanted, sites.symbols(self.alphabet), describer)
        return Change(sites, pairs, self.alphabet.vowels, None, obligatory=True)

    def _swap(self, step: tree.Step, describer: Describer) -> Step:
        return Swap(describer.sites(self._target(step)), self._bound(step))

    def _coalesce(self, step: tree.Step, describer: Describer) -> Step:
        first, second = (describer.sites(self._target(step, index)) for index in (0, 1))
        results = blends(first.symbols(self.alphabet), second.symbols(self.alphabet), self.alphabet)
        return Coalesce(first, second, results, self._bound(step))

    def _move(self, step: tree.Step, describer: Describer) -> Step:
        return Move(self._nodes(step, describer, "morpheme"), once=self.scope.serial)

    def _copy(self, step: tree.Step, describer: Describer) -> Step:
        return Copy(self._nodes(step, describer, "morpheme", "terminal"))

    def _link(self, step: tree.Step, describer: Describer) -> Step:
        self.links += 1
        sites, tier = (describer.sites(self._target(step, index)) for index in (0, 1))
        return Link(f"link{self.links - 1}", sites, tier, self._bound(step))

    def _syllabify(self, step: tree.Step, describer: Describer) -> Step:
        self._segmental(step)
        several = sum(each.verb == "syllabify" for each in all_steps(self.written)) > 1
        if self._parsed or (self.scope.serial and several):
            raise error("step-order", "syllables are parsed once, before feet", step.span, "join templates with `or`")
        return Syllabify(syllable_templates(step.templates, describer))

    def _foot(self, step: tree.Step, describer: Describer) -> Step:
        if not self.alphabet.bare:
            require("σ", "output", self.scope, step.span)
        smallest, largest = (1, None) if step.words[0].text == "any" else size_range(step.words[0])
        secondary = "head Ft" in self.scope.built  # the main foot has been, or will be, chosen apart
        return ParseFeet(smallest, largest, step.headed * (1 + secondary), once=self.scope.serial)

    def _word(self, step: tree.Step, describer: Describer) -> Step:
        require("head σ", "output", self.scope, step.span)
        return ParseWord()

    def _forbid(self, step: tree.Step, describer: Describer) -> Step:
        return Forbid(marking(self.scope, step.targets[0], Context(), None))

    def _either(self, step: tree.Step, describer: Describer) -> Step:
        before, after, branches = self.scope.built, set[str](), []
        parsed = [self._parsed]
        for branch in step.branches:
            self.scope.built, self._parsed = set(before), parsed[0]
            branches.append(self._steps(branch))
            after |= self.scope.built
            parsed.append(self._parsed)
        self.scope.built, self._parsed = after, any(parsed)
        if self.scope.serial and any(inner.free for branch in branches for inner in branch):
            hint = "move it out of `either`"
            raise error(
                "not-serial", "`forbid`, `assign` and `parse σ` apply at every pass, in all branches", step.span, hint
            )
        return Either(branches)
