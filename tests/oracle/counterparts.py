"""What `change` leads to, by docs/symbols.md, one pair of symbols at a time."""

PLACE = set("labial labiodental coronal anterior distributed high low back round strident".split())  # noqa: SIM905
OF_CONSONANTS = {
    "continuant": {"strident", "distributed", "delayed-release"},
    "delayed-release": {"strident"},
    "anterior": {"distributed", "strident", "delayed-release", "high"},
    "high": {"anterior", "distributed"},
    "back": {"coronal", "distributed"},
    "lateral": {"consonantal"},
    "nasal": {"prenasal"},
}
OF_VOWELS = {"low": {"back", "tense"}}
IN_HARMONY = {"back": {"low", "tense"}, "round": {"low"}}


class Changes:
    def __init__(self, language, names):
        self.language, self.features, self.names = language, language.features, set(names)

    def vowels(self, one, other):
        return self.language.is_vowel(one) + self.language.is_vowel(other)

    def differences(self, one, other):
        return {name for name, value in self.features[one].items() if value != self.features[other][name]}

    def named(self, one, other):
        names = set(self.names)
        if self.language.charted:
            if "place" in self.names and self.vowels(one, other) == 0:
                names |= PLACE
            if {"round", "labial"} & self.names and self.vowels(one, other) == 2:
                names |= {"round", "labial"}
            if "syllabic" in self.names:
                names |= {"tense", "anterior"}
        return names

    def asked(self, one, other):
        return self.differences(one, other) & self.named(one, other)

    def major(self, one, other):
        return self.differences(one, other) - self.named(one, other) - self.language.minor

    def minor(self, one, other):
        return (self.differences(one, other) - self.named(one, other)) & self.language.minor

    def may_give_way(self, one, other):
        if not self.language.charted or self.vowels(one, other) == 1:
            return set()
        table = OF_CONSONANTS if self.vowels(one, other) == 0 else OF_VOWELS
        front_round = {"syllabic": "+", "back": "-", "round": "+"}
        if table is OF_VOWELS and any(front_round.items() <= each.items() for each in self.features.values()):
            table = table | IN_HARMONY
        return {name for cause in self.names & self.differences(one, other) for name in table.get(cause, ())}

    def possible(self, one, other):
        if not self.asked(one, other):
            return not self.differences(one, other)
        return self.major(one, other) <= self.may_give_way(one, other)

    def closest(self, symbol, targets, cost):
        return [
            target
            for target in targets
            if not any(cost(symbol, rival) < cost(symbol, target) for rival in targets if not self.asked(rival, target))
        ]

    def near(self, symbol):
        return self.closest(symbol, [other for other in self.features if self.possible(symbol, other)], self.major)

    def of(self, symbol):
        return self.closest(symbol, [other for other in self.near(symbol) if symbol in self.near(other)], self.minor)
