package ambiguity

import (
	"math"
	"slices"

	"mdpbounds/core/internal/sparse"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// NewIntervals returns the rows that lie between low and high, entry by entry. A missing entry is 0.
// The stage's own row need not be among them. exact is as for NewBall.
func NewIntervals(stage *mdp.Stage, low, high Rows, exact []bool, progress *mdp.Progress) (_ Set, err error) {
	set := &intervals{boxes: make([]box, len(stage.Cost)), pivotsAt: map[*float64][]int32{}}
	if set.objective, err = newObjective(stage, progress); err != nil {
		return nil, err
	}
	if set.lows, err = tableOf("intervals.low", &low, stage, progress); err != nil {
		return nil, err
	}
	if set.highs, err = tableOf("intervals.high", &high, stage, progress); err != nil {
		return nil, err
	}
	set.ranges = make([]vec.TwoRanges, 0, (set.highs.Entries()+set.highs.rows.Stored())/2)
	set.rounding = max(set.rounding, float64(set.highs.longest()+8)*epsilon)
	made := map[[3]int32]int{}
	for pair := range set.boxes {
		if !isFree(stage, exact, pair) {
			continue
		}
		if high.RowOf != nil {
			name := [3]int32{stage.P.RowOf[pair], set.lows.Name(pair), set.highs.Name(pair)}
			if known, found := made[name]; found {
				set.boxes[pair] = set.boxes[known]
				continue
			}
			made[name] = pair
		}
		l := set.limitsOf(pair)
		if err := l.check(pair/stage.Actions, pair%stage.Actions); err != nil {
			return nil, err
		}
		set.addBox(pair, l.rescaled())
	}
	return set, set.checkCosts(set, "intervals.high")
}

// limits is those of one pair, with the stage's own row as centre. It has an entry wherever any of the three has one.
type limits struct {
	columns           []int32
	low, high, centre []float64
	lowSum, highSum   float64
}

// limitsOf returns a pair's limits as they were given. They are good until the next call.
func (set *intervals) limitsOf(pair int) *limits {
	l, own, low, high := &set.limits, rowOf(set.stage, pair), set.lows.Row(pair), set.highs.Row(pair)
	l.columns, l.low, l.high, l.centre = high.Columns, low.Probabilities, high.Probabilities, own.Probabilities
	if !slices.Equal(own.Columns, high.Columns) || !slices.Equal(low.Columns, high.Columns) {
		set.columns = append(append(ownSuccessors(own, &set.columns), low.Columns...), high.Columns...)
		slices.Sort(set.columns)
		l.columns = slices.Compact(set.columns)
		l.low, l.high, l.centre = low.along(l.columns, &set.space[0]), high.along(l.columns, &set.space[1]), own.along(l.columns, &set.space[2])
	}
	l.lowSum, l.highSum = total(l.low), total(l.high)
	return l
}

func total(values []float64) (sum float64) {
	for _, x := range values {
		sum += x
	}
	return sum
}

func (l *limits) check(s, a int) error {
	const notAChance = "is %v. Give a probability, from 0 to 1."
	for k, least := range l.low {
		switch most, next := l.high[k], int(l.columns[k]); {
		case !isShare(least):
			return mdp.Invalid(mdp.At("intervals.low", s, a, next), notAChance, least)
		case !isShare(most):
			return mdp.Invalid(mdp.At("intervals.high", s, a, next), notAChance, most)
		case least > most:
			return mdp.Invalid(mdp.At("intervals.low", s, a, next), "is %v, which is above its upper limit, %v. Give low no higher than high.", least, most)
		}
	}
	if l.lowSum > 1+sparse.SumTolerance {
		return mdp.Invalid(mdp.At("intervals.low", s, a), "sums to %v, so no row lies within the limits. The lower limits must sum to at most 1.", l.lowSum)
	}
	if l.highSum < 1-sparse.SumTolerance {
		return mdp.Invalid(mdp.At("intervals.high", s, a), "sums to %v, so no row lies within the limits. The upper limits must sum to at least 1.", l.highSum)
	}
	return nil
}

func (l *limits) rounding() float64 { return float64(len(l.columns)) * epsilon }

// rescaled holds each upper limit to 1, and rescales limits that leave no choice, as a model's row is.
func (l *limits) rescaled() *limits {
	if l.lowSum < 1 && l.highSum > 1-l.rounding() && (l.highSum <= 1 || !slices.ContainsFunc(l.high, func(most float64) bool { return most > 1 })) {
		return l
	}
	l.low, l.high = slices.Clone(l.low), slices.Clone(l.high)
	for k, least := range l.low {
		if l.high[k] = min(1, l.high[k]); l.lowSum >= 1+l.rounding() || (l.lowSum >= 1 && least == 0) {
			l.low[k], l.high[k] = least/l.lowSum, least/l.lowSum
		} else if l.highSum <= 1-l.rounding() {
			l.low[k], l.high[k] = l.high[k]/l.highSum, l.high[k]/l.highSum
		}
	}
	return l
}

// addBox gives a pair its box, unless its limits allow only the stage's own row.
func (set *intervals) addBox(pair int, l *limits) {
	b, rounding, isOwn := box{from: int32(len(set.ranges)), entries: int32(len(l.columns))}, l.rounding(), true
	set.ranges = slices.Grow(set.ranges, int(b.entries+1)/2)[:b.end()]
	ranges := set.ranges[b.from:]
	// An odd row ends with an entry that has no range.
	ranges[len(ranges)-1] = vec.TwoRanges{Columns: [2]int32{0, l.columns[b.entries-1]}}
	var gained, lost float64
	for k, centre := range l.centre {
		least, most, two := l.low[k], l.high[k], &ranges[k>>1]
		isOwn = isOwn && least == most && math.Abs(most-centre) <= rounding*centre
		down, up := least-centre, most-centre
		set.offCentre = set.offCentre || down > rounding || -up > rounding
		two.Columns[k&1], two.Middles[k&1], two.Halves[k&1] = l.columns[k], (up+down)/2, (up-down)/2
		gained, lost = gained+larger(0, up), lost+larger(0, -down)
		b.drift, b.heaviest = b.drift+(up+down)/2, larger(b.heaviest, larger(most, centre))
	}
	set.progress.Spend(30 * len(l.columns))
	if isOwn || (len(l.columns) == 1 && gained == 0) {
		set.ranges = set.ranges[:b.from]
		return
	}
	b.moved = min(1, min(gained, lost)+2*rounding)
	set.boxes[pair] = b
}
