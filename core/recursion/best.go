package recursion

import (
	"math"
	"slices"

	"mdpbounds/core/ambiguity"
	"mdpbounds/core/dp"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// skipping is the workspace of best, for one block of states. Its tables are in terms of what is minimised.
type skipping struct {
	// entries is Q before nature's choice. floors is a cheap limit on it afterwards, and solved the value itself.
	entries, floors, solved []float64
	runnerUp                []float64
	first                   []int32
	// taken, if not nil, is given the best action of each state, over all the blocks.
	taken []int32
}

// Least returns, from below, the lesser of cutoff and the least entry among some actions, in each state.
// The actions may change only with the policy.
func (q *Q) Least(among Table, policy *Policy, cutoff *Values) *Values {
	s := q.schedule
	least := s.NewValues(cutoff.Now)
	find := func(dst []float64, cutoff *Values) {
		s.blocks(len(dst), func(from, to int) {
			var limit []float64
			if cutoff != nil {
				limit = cutoff.Now[from:to]
			}
			q.best(dst[from:to], from, 1, among, limit, nil)
			q.outward(dst[from:to], from)
		})
	}
	// While the values are extrapolated, every entry moves as they do.
	var whole, values []float64
	var actions []int32
	s.Each(func() {
		switch e := &q.v.recursion.extrapolation; {
		case e.from == nil || policy.Actions == nil:
			find(least.Now, cutoff)
			whole = nil
		case whole == nil || !slices.Equal(actions, policy.Actions):
			find(least.Now, nil)
			whole, values, actions = slices.Clone(least.Now), slices.Clone(q.v.Next), slices.Clone(policy.Actions)
		default:
			change, _ := vec.RangeOfChange(q.v.Next, values)
			vec.Shift(least.Now, whole, s.model.Discount*change-2*q.share*math.Abs(change))
			q.outward(least.Now, 0)
		}
		vec.Min(least.Now, least.Now, cutoff.Now)
	})
	return least
}

// best sets dst to the least entry of each state from from on, or with sense −1 the greatest.
// A result that is not below the cutoff, where there is one, says only that.
//
// Nature's problem is solved for the most promising action, and then only for those that could still beat it.
func (q *Q) best(dst []float64, from int, sense float64, among Table, cutoff []float64, chosen *Policy) {
	to, actions := from+len(dst), q.schedule.model.Actions
	q.entries = mdp.Resize(q.entries, len(dst)*actions)
	if q.nature == nil && q.v.Finite() && q.ceiling == nil && chosen == nil {
		q.bestOfSums(dst, from, sense, among)
		return
	}
	simple := q.nature == nil || !q.v.Finite()
	if simple {
		q.fill(q.entries, from, to)
	} else {
		q.future.all().AddTo(q.entries, q.cost.Step(from, to), from*actions)
	}
	if among != nil {
		vec.Add(q.entries, q.entries, among(from, to))
	}
	if simple {
		if q.ceiling != nil {
			vec.Min(q.entries, q.ceiling(from, to), q.entries)
		}
		if sense > 0 {
			vec.RowMin(dst, q.entries)
		} else {
			vec.RowMax(dst, q.entries)
		}
		q.choose(chosen, dst, q.entries, from)
		return
	}
	q.setFloors(from, to, sense)
	q.first, q.runnerUp = mdp.Resize(q.first, len(dst)), mdp.Resize(q.runnerUp, len(dst))
	vec.RowMin(dst, q.floors)
	vec.FirstAtMost(q.first, q.floors, dst)
	q.pairs = q.pairs[:0]
	for k, floor := range dst {
		if floor < infinity && (cutoff == nil || floor < cutoff[k]) {
			q.pairs, dst[k] = append(q.pairs, int32((from+k)*actions)+q.first[k]), infinity
		}
	}
	q.solvePairs(dst, from, sense)

	vec.RowMin(q.runnerUp, q.floors)
	q.pairs = q.pairs[:0]
	for k, limit := range dst {
		if cutoff != nil && cutoff[k] < limit {
			limit = cutoff[k]
		} else if chosen != nil {
			limit += 2 * dp.TieTolerance(limit, q.schedule.unit)
		}
		if q.runnerUp[k] < limit {
			for a, floor := range q.floors[k*actions:][:actions] {
				if floor < limit {
					q.pairs = append(q.pairs, int32((from+k)*actions+a))
				}
			}
		}
	}
	q.solvePairs(dst, from, sense)

	if q.choose(chosen, dst, q.solved, from); sense < 0 {
		mdp.Negate(dst)
	}
}

// bestOfSums is best where an entry is just its cost plus the product.
func (q *Q) bestOfSums(dst []float64, from int, sense float64, among Table) {
	to, first := from+len(dst), from*q.schedule.model.Actions
	cost := q.cost.Step(from, to)
	if among != nil {
		vec.Add(q.entries, cost, among(from, to))
		cost = q.entries
	}
	q.future.all().RowExtremes(dst, cost, q.entries, first, sense < 0)
}

// choose gives chosen, unless it is nil, the first action whose entry ties with the least.
// With a horizon, least then becomes that entry, so that the values are the policy's own.
func (q *Q) choose(chosen *Policy, least, entries []float64, from int) {
	if chosen == nil {
		return
	}
	s, actions := q.schedule, chosen.Actions[from:][:len(least)]
	q.runnerUp = mdp.Resize(q.runnerUp, len(least))
	for k, x := range least {
		q.runnerUp[k] = x + dp.TieTolerance(x, s.unit)
	}
	if vec.FirstAtMost(actions, entries, q.runnerUp); !s.Stationary() {
		for k, a := range actions {
			least[k] = entries[k*s.model.Actions:][:s.model.Actions][a]
		}
	}
}

// opposed says whether nature pushes against a choice in this sense.
func (q *Q) opposed(sense float64) bool { return sense*float64(q.side) > 0 }

// setFloors sets floors under sense·Q, whatever nature chooses.
func (q *Q) setFloors(from, to int, sense float64) {
	actions := q.schedule.model.Actions
	q.floors, q.solved = mdp.Resize(q.floors, len(q.entries)), mdp.Resize(q.solved, len(q.entries))
	if q.opposed(sense) {
		// Nature can at least leave each row as it is, if its set holds that.
		if copy(q.floors, q.entries); !ambiguity.HoldsOwnRows(q.nature.Set()) {
			vec.Shift(q.floors, q.floors, -infinity)
		}
		vec.Fill(q.solved, math.NaN())
		return
	}
	vec.SumScaled(q.floors, q.entries, float64(q.side), q.riseCeilings()[from*actions:to*actions])
	if q.ceiling != nil {
		vec.Min(q.floors, q.ceiling(from, to), q.floors)
	}
	if sense < 0 {
		mdp.Negate(q.floors)
	}
}

// solvePairs solves nature's problem at q.pairs, and lowers each state's least to what they give.
func (q *Q) solvePairs(least []float64, from int, sense float64) {
	actions := q.schedule.model.Actions
	var ceiling []float64
	if q.ceiling != nil {
		ceiling = q.ceiling(from, from+len(least))
	}
	rises := q.risesOf()
	if !q.opposed(sense) {
		known := q.riseCeilings()
		for k, rise := range rises {
			known[q.pairs[k]] = rise
		}
	}
	state, end := 0, actions
	for k, rise := range rises {
		at := int(q.pairs[k]) - from*actions
		value := q.entries[at] + float64(q.side)*rise
		if ceiling != nil && ceiling[at] < value {
			value = ceiling[at]
		}
		for at >= end {
			state, end = state+1, end+actions
		}
		if q.solved[at], q.floors[at] = sense*value, infinity; sense*value < least[state] {
			if least[state] = sense * value; q.taken != nil {
				q.taken[from+state] = int32(at + actions - end)
			}
		}
	}
}
