package recursion

import (
	"cmp"
	"math"
	"slices"

	"mdpbounds/core/dp"
	"mdpbounds/core/internal/sparse"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// stop stands in an option for the pair of one that ends the recursion, at its worth.
const stop = -1

// option is one way for a recursion to act in a state, and what that is worth at the current values.
type option struct {
	state int
	worth float64
	// pair is the one taken, or stop. It is not read where the option is to follow a policy.
	pair    int
	follows bool
	// capped is the pair whose ceiling is the reason to stop, or −1.
	capped int
}

// eachOption visits the options of each state, the best first.
func (r *recursion) eachOption(visit func(options []option)) {
	actions := r.schedule.model.Actions
	var options []option
	var entries []float64
	r.schedule.blocks(len(r.v.Now), func(from, to int) {
		cost := r.cost.Step(from, to)
		at := func(pair int) float64 { return r.at(pair, cost[pair-from*actions]) }
		// Pairs take less time together. But a visit may make a state infinite, which later ones should see.
		if r.policy == nil && r.v.Finite() {
			entries = mdp.Resize(entries, len(cost))
			r.fill(entries, from, to)
			at = func(pair int) float64 { return entries[pair-from*actions] }
		}
		for state := from; state < to; state++ {
			options = options[:0]
			switch {
			case r.end != nil && r.end.state == state:
				options = append(options, *r.end)
			case r.payoff != nil:
				options = append(options, option{state: state, worth: r.payoff.Now[state], pair: stop, capped: -1})
				if pair := r.goesOn(state, from, to); pair >= 0 {
					options = append(options, option{state: state, worth: at(pair), pair: pair, capped: -1})
				}
			case r.policy != nil:
				options = append(options, option{state: state, worth: r.mix(r.policy, state, at), follows: true, capped: -1})
			default:
				for pair := state * actions; pair < (state+1)*actions; pair++ {
					k := pair - from*actions
					if math.IsNaN(cost[k]) || (r.among != nil && r.among(from, to)[k] != 0) {
						continue
					}
					next := option{state: state, worth: at(pair), pair: pair, capped: -1}
					if r.ceiling != nil && r.ceiling(from, to)[k] < next.worth {
						next = option{state: state, worth: r.ceiling(from, to)[k], pair: stop, capped: pair}
					}
					options = append(options, next)
				}
			}
			slices.SortStableFunc(options, func(x, y option) int { return cmp.Compare(r.sense*x.worth, r.sense*y.worth) })
			visit(options)
		}
	})
}

// eachPair visits the pairs that an option takes, with their chances.
func (r *recursion) eachPair(o option, visit func(pair int, chance float64)) {
	if o.follows {
		r.policy.Each(o.state, r.schedule.model.Actions, visit)
	} else if o.pair != stop {
		visit(o.pair, 1)
	}
}

// menu is an ordinary model whose actions are options, each with the row that nature chose for it.
// One more state, the last, stands for having stopped.
type menu struct {
	options []option
	costs   []float64
	rows    mdp.Rows
	stops   bool
	extreme mdp.Rows
}

// reserve makes room for a number of options, if their rows are like the stage's.
func (r *recursion) reserve(m *menu, options int) {
	p := r.stage().P
	m.options, m.costs = slices.Grow(m.options, options), slices.Grow(m.costs, options)
	m.rows.Reserve(options, min(options*(1+p.Entries()/p.Distinct()), p.Entries()+2*options))
}

// add puts an option on the menu, with nature's best row at the current values. cost is the whole table.
func (r *recursion) add(m *menu, o option, cost []float64) {
	total := 0.0
	if o.pair == stop {
		m.rows.Add(len(r.v.Now), 1)
		total, m.stops = o.worth, true
	}
	r.eachPair(o, func(pair int, chance float64) {
		states, chances := r.stage().P.Row(pair)
		mean := cost[pair]
		if r.nature != nil {
			m.extreme = mdp.Rows{Offsets: append(m.extreme.Offsets[:0], 0), Indices: m.extreme.Indices[:0], Values: m.extreme.Values[:0]}
			mean += r.costWeight() * r.set().Extreme(pair, &m.extreme)
			states, chances = m.extreme.Indices, m.extreme.Values
		}
		// A loop of free steps must cost exactly 0.
		if r.schedule.Episodic() && r.stepwise() {
			mean = r.nature.StepError(pair, r.side)
			for k, next := range states {
				mean += chances[k] * r.stage().CostMet(pair, int(next))
			}
		}
		total += chance * mean
		for k, next := range states {
			m.rows.Add(int(next), chance*chances[k])
		}
		r.schedule.Progress.Spend(50 + 10*len(states))
	})
	m.rows.EndRow()
	m.options, m.costs = append(m.options, o), append(m.costs, total)
}

// copyRows returns rows that a matrix may take over.
func (m *menu) copyRows(columns int) mdp.Rows {
	return mdp.Rows{Columns: columns, Offsets: slices.Clone(m.rows.Offsets), Indices: slices.Clone(m.rows.Indices), Values: slices.Clone(m.rows.Values)}
}

// solve returns the values of the best choices from a menu, and their accuracy.
func (r *recursion) solve(m *menu, precision dp.Precision) ([]float64, float64) {
	states, width := len(r.v.Now), 1
	count := make([]int, states+1)
	for _, o := range m.options {
		count[o.state]++
		width = max(width, count[o.state])
	}
	rows := m.copyRows(states)
	if m.stops {
		rows.Columns++
	}
	rows.RowOf = make([]int32, rows.Columns*width)
	cost, skip := slices.Repeat([]float64{infinity}, len(rows.RowOf)), slices.Repeat([]bool{true}, len(rows.RowOf))
	place := func(state, row int, price float64) {
		count[state]--
		at := state*width + count[state]
		rows.RowOf[at], cost[at], skip[at] = int32(row), price, false
	}
	for k, o := range m.options {
		// An infinite payoff is left to the caller, who finds every state that reaches it.
		place(o.state, k, r.sense*max(-mdp.LargestInput, min(mdp.LargestInput, m.costs[k])))
	}
	if m.stops {
		rows.Add(states, 1)
		rows.EndRow()
		count[states] = 1
		place(states, len(m.options), 0)
	}
	matrix, fault := sparse.New(rows, sparse.Options{Normalize: true, Skip: skip}, r.schedule.Progress)
	if fault != nil {
		panic("recursion: nature chose a row that is not a law")
	}
	return r.solveStage(mdp.NewStage(cost, matrix), precision)
}

// solveStage returns the values of a stage whose costs are the recursion's times its sense, starting from the current ones.
func (r *recursion) solveStage(stage *mdp.Stage, precision dp.Precision) ([]float64, float64) {
	start := make([]float64, stage.States())
	for state, x := range r.v.Next {
		start[state] = r.sense * x
	}
	fixed := r.schedule.findFixedPoint(stage, precision, start)
	values := fixed.Value[:len(r.v.Now)]
	if r.sense < 0 {
		mdp.Negate(values)
	}
	return values, fixed.Accuracy
}

func (s *Schedule) findFixedPoint(stage *mdp.Stage, precision dp.Precision, start []float64) (fixed dp.FixedPoint) {
	precision.Discount, precision.Unit, precision.ValuesOnly = s.model.Discount, cmp.Or(precision.Unit, s.unit), true
	if vec.MaxAbs(start) == 0 {
		start = nil
	}
	// A call has many of these, so none may claim its progress.
	s.Progress.Part(0, 0, func() { fixed = dp.FindFixedPoint(stage, precision, start, s.Progress) })
	return fixed
}
