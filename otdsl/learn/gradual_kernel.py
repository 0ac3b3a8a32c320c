"""The loop that all gradual learners share: hear a word, say it, and on an error move the values."""

import math
from typing import NamedTuple

import numpy as np

from otdsl.arrays import Array, Floats, Indices, Marks
from otdsl.jit import called, inlined, kernel, unsigned
from otdsl.learn.gradual_settings import DEMOTION, EIP, MAGRI, RIP, WEIGHTED
from otdsl.learn.lessons import Lessons
from otdsl.models.chance import uniform
from otdsl.models.contests import MAXENT, OT, TIE, Contests, Law, Scratch
from otdsl.models.evaluation import best_level, lowest, narrow, perturb, revive, weigh, weightless_ties, winner

CHECK_EVERY = 100  # words
MOST_TRIES = 1000  # of EIP, which then parses as RRIP does
WRONG, RIGHT, UNDECIDED = range(3)
HEARD, STOP, LEARNED, SUSPECT, VERDICT, CHANGED = range(6)  # the counters of `State`


class Method(NamedTuple):
    update: int
    parsing: int
    stop: bool  # when correct
    always: Indices  # (higher, lower) in rows; from the top of each chain down
    gap: float
    stops: Indices  # the numbers of words, from 0 to the end, at which the values are recorded
    steps: Floats  # stops × constraints: the plasticity on the way to each stop
    watched: int  # from this word on, the squares of the steps are totalled


class State(NamedTuple):
    values: Floats  # padded
    counters: Indices
    history: Floats  # stops × constraints
    squares: Floats  # the sum of each constraint's squared steps


@inlined
def _accepts(lessons: Lessons, lesson: int, candidate: int) -> bool:
    bit = lessons.origins[lesson] + candidate
    return bool((lessons.accepted[np.uint64(bit >> 3)] >> (bit & 7)) & 1)


@called
def _keep_fixed(values: Floats, always: Indices, gap: float, floor: float) -> None:
    """Part each pair that is too close by moving both, then settle chains by raising the higher."""
    for i in range(len(always)):
        higher, lower = always[i, 0], always[i, 1]
        lack = values[lower] + gap - values[higher]
        if lack > 0:
            values[higher], values[lower] = values[higher] + lack / 2, max(floor, values[lower] - lack / 2)
    for i in range(len(always)):
        higher, lower = always[-1 - i, 0], always[-1 - i, 1]
        values[higher] = max(values[higher], values[lower] + gap)


@inlined
def _update(said: Marks, parse: Marks, noisy: Floats, law: Law, method: Method, state: State, floor: float) -> None:
    up, down, bar = 1.0, 1.0, -math.inf  # no L below the bar is demoted
    if method.update:
        ws, ls, top_w, top_l = 0, 0, -math.inf, 0
        for c in range(len(said)):
            if said[c] > parse[c]:
                ws, top_w = ws + 1, max(top_w, noisy[c])
            elif said[c] < parse[c]:
                ls, top_l = ls + 1, c if not ls or noisy[c] > noisy[top_l] else top_l
        if method.update == WEIGHTED:
            up, down = 1 / max(ws, 1), 1 / max(ls, 1)
        elif method.update == DEMOTION:
            up, bar = 0.0, noisy[top_l]
        elif method.update == MAGRI:
            up, bar = 0.0, top_w
            for c in range(len(said)):
                if said[c] < parse[c] and noisy[c] >= bar:
                    up += 1 / (ws + 1)
    most = 1 if law.kind == OT else 1 << 40  # marks of difference that count
    steps, watching = method.steps[state.counters[STOP]], state.counters[HEARD] > method.watched
    for c in range(len(said)):
        difference = said[c] - parse[c]
        promotions, demotions = min(most, max(difference, 0)), min(most, max(-difference, 0)) * (noisy[c] >= bar)
        step = steps[c] * (up * promotions - down * demotions)
        moved = state.values[c] + step
        state.values[c] = moved if moved > floor else floor
        state.squares[c] += step * step * watching
    state.counters[CHANGED] = 1


@inlined
def _accepts_all(contests: Contests, lessons: Lessons, lesson: int, alive: Array) -> bool:
    start, end = contests.offsets[lessons.tableau[lesson]], contests.offsets[lessons.tableau[lesson] + 1]
    for w in range((end - start + 63) >> 6):
        word = alive[w]
        while word:
            if not _accepts(lessons, lesson, contests.members[start + 64 * w + lowest(word)]):
                return False
            word &= word - np.uint64(1)
    return True


@called
def _judge(contests: Contests, lessons: Lessons, lesson: int, law: Law, scratch: Scratch, spare: Array) -> int:
    """Say whether only a lesson's form wins without noise, in whatever order equal values are taken."""
    t = lessons.tableau[lesson]
    start, size = contests.offsets[t], contests.offsets[t + 1] - contests.offsets[t]
    alive, noisy, order, masks = scratch.alive, scratch.noisy, scratch.order, contests.masks
    if law.kind == OT:
        words = revive(alive, size)
        for i in range(len(order)):
            if i == 0 or noisy[order[i - 1]] - noisy[order[i]] > TIE:
                for w in range(words):
                    spare[w] = alive[w]  # each constraint of a stratum chooses among those that reach the stratum
            if not narrow(masks, best_level(masks, contests.first[t, order[i]], spare, words), alive, words):
                return UNDECIDED
        return RIGHT if _accepts_all(contests, lessons, lesson, alive) else WRONG
    least = weigh(contests, t, scratch)
    for m in range(contests.fronts[t]):
        if scratch.sums[m] <= least + TIE:
            if not _accepts(lessons, lesson, contests.members[start + m]):
                return WRONG
            if contests.fronts[t] < size:
                weightless_ties(contests, t, m, scratch)
                if not _accepts_all(contests, lessons, lesson, alive):
                    return WRONG
    return RIGHT


@kernel
def learn_some(
    marks: Marks,
    contests: Contests,
    lessons: Lessons,
    parses: Contests,
    law: Law,
    method: Method,
    state: State,
    saying: Scratch,
    parsing: Scratch,
    budget: int,
) -> bool:
    """Go on for about `budget` evaluations, and say whether the run is over. The budget never alters the result."""
    values, counters, count = state.values, state.counters, len(lessons.tableau)
    floor = 0.0 if law.clipped else -math.inf
    while budget > 0:
        heard = counters[HEARD]
        if heard == 0:
            _keep_fixed(values, method.always, method.gap, floor)
        over = heard == method.stops[-1]
        if over or (heard % CHECK_EVERY == 0 and counters[CHANGED] and counters[LEARNED] < 0):
            perturb(values, law.kind, 0.0, law.clipped, parsing)
            counters[CHANGED] = 0
            for _ in range(count):  # the lesson that failed last time is likeliest to fail again
                counters[VERDICT] = _judge(contests, lessons, unsigned(counters[SUSPECT]), law, parsing, saying.alive)
                budget -= 1
                if counters[VERDICT] != RIGHT:
                    break
                counters[SUSPECT] = (counters[SUSPECT] + 1) % count
            if counters[VERDICT] == RIGHT and counters[LEARNED] < 0:
                counters[LEARNED], over = heard, over or method.stop
        while counters[STOP] < len(method.stops) and (over or method.stops[counters[STOP]] == heard):
            for c in range(len(state.squares)):
                state.history[counters[STOP], c] = values[c]
            counters[STOP] += 1
        if over:
            return True
        for _ in range(min(method.stops[counters[STOP]] - heard, CHECK_EVERY - heard % CHECK_EVERY)):
            counters[HEARD] += 1
            budget -= 1
            point = uniform(saying.state) * count
            slot = np.uint64(np.int64(point))
            lesson = lessons.picks[slot, np.uint64(point >= lessons.bounds[slot])]
            t = lessons.tableau[lesson]
            perturb(values, law.kind, law.noise, law.clipped, saying)
            said = contests.members[np.uint64(winner(contests, t, law, saying))]
            if _accepts(lessons, lesson, said):
                continue
            parse = parses.members[parses.offsets[lesson]]
            if parses.offsets[lesson + 1] - parses.offsets[lesson] > 1:
                # In MaxEnt one draw among the parses is already what EIP looks for.
                tries = MOST_TRIES if method.parsing == EIP and law.kind != MAXENT else 0
                under = saying if method.parsing == RIP else parsing
                while True:
                    budget -= 1
                    if method.parsing != RIP:
                        perturb(values, law.kind, law.noise, law.clipped, parsing)
                    among = contests if tries else parses
                    parse, tries = among.members[winner(among, t if tries else lesson, law, under)], tries - 1
                    if _accepts(lessons, lesson, parse):
                        break
            _update(marks[said], marks[parse], saying.noisy, law, method, state, floor)
            if len(method.always):
                _keep_fixed(values, method.always, method.gap, floor)
            if budget <= 0:
                break
    return False
