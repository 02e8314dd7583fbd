package recursion

import (
	"math"
	"slices"

	"mdpbounds/core/dp"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

const (
	// mostRounds ends a search that finds no proof. The states still in doubt are then unbounded.
	mostRounds = 24
	// giveUpFactor times the largest value is what a dead end is taken to cost. Any finite cost is on the safe side.
	giveUpFactor = 1e4
)

// solveEpisodic bounds totals to the end of an episode. On the upper side, v is a bound if every option either
//
//	is worth strictly less than v(s), or
//	has v(s) ≥ 0, and no step whose cost and next value add up to more than v(s).
//
// For then v plus the cost so far cannot rise on average, and a path that goes on for ever ends where v ≥ 0.
// To find such a v, solve the ordinary model of all the rows that nature has chosen so far,
// with a small margin on each step that is not in a free loop.
func (r *recursion) solveEpisodic() {
	v := r.v
	r.freeze()
	if r.ceiling != nil {
		r.fixCeilings()
	}
	clear(v.Now)
	copy(v.Now, r.start)
	m, cost, margin, givenUp := &menu{}, r.cost.Step(0, len(v.Now)), 0.0, false
	free, bare, accuracy := r.freePairs(cost), v.Now, 0.0
	for round := 0; ; round++ {
		proved := true
		r.spreadInfinities()
		least, greatest := vec.Range(v.Next)
		highest := max(float64(r.side)*least, float64(r.side)*greatest)
		r.eachOption(func(options []option) {
			for _, o := range options {
				if round > 0 && r.holds(o, free, highest) {
					continue
				}
				if proved = false; round >= mostRounds {
					v.Now[o.state] = float64(r.side) * infinity
				} else if o.pair != stop || round == 0 {
					r.add(m, r.withoutInfinity(o), cost)
				}
			}
		})
		if proved {
			break
		}
		if round >= mostRounds {
			continue
		}
		margin = max(4*margin, 4*r.noise(v.Next))
		values, _ := r.solve(m, dp.Precision{StepCost: -margin})
		if slices.Contains(values, r.sense*infinity) && !givenUp {
			r.offerToGiveUp(m, values, cost)
			values, _ = r.solve(m, dp.Precision{StepCost: -margin})
			givenUp = true
		}
		// Without the margin, the same rows show what it adds. A loss of 0 needs none.
		bare, accuracy = r.solve(m, dp.Precision{})
		for state, x := range values {
			if r.canStop() && round < mostRounds/4 && math.Abs(bare[state]) <= min(accuracy, margin) {
				x = 0
			}
			if !math.IsInf(v.Now[state], 0) {
				v.Now[state] = x
			}
		}
	}
	v.Allowance = r.noise(v.Next)
	for state, x := range v.Now {
		if added := 2 * math.Abs(x-bare[state]); added < infinity {
			v.Allowance = max(v.Allowance, added)
		}
	}
}

// withoutInfinity turns an option of infinite worth into stopping at 0, since its state is unbounded anyway.
func (r *recursion) withoutInfinity(o option) option {
	if math.IsInf(o.worth, 0) {
		return option{state: o.state, pair: stop}
	}
	return o
}

// freePairs marks the pairs whose cost is never beyond 0, whatever nature chooses.
func (r *recursion) freePairs(cost []float64) []bool {
	zeros := r.newQ(&Values{Next: make([]float64, len(r.v.Now))}, r.side, true)
	free := make([]bool, len(cost))
	for pair, c := range cost {
		free[pair] = !math.IsNaN(c) && float64(r.side)*zeros.at(pair, c) <= 0
	}
	return free
}

// holds says whether an option meets one of solveEpisodic's two conditions.
func (r *recursion) holds(o option, free []bool, highest float64) bool {
	side, worth := float64(r.side), []float64{o.worth}
	own := side * r.v.Now[o.state]
	if r.outward(worth, o.state); own == infinity || side*worth[0] < own {
		return true
	}
	// An error of other values says nothing of a free loop, unless those are 0 there.
	base := r.cost.ErrorOf
	above := func(next int32) bool { return side*r.v.Next[next] > own || (base != nil && base.Now[next] != 0) }
	level := own >= 0 && !above(int32(o.state)) && (o.pair != stop || side*worth[0] <= own)
	r.eachPair(o, func(pair int, _ float64) {
		if level && r.stepwise() {
			level = r.stepsStayLevel(pair, own)
		} else {
			level = level && free[pair] && !r.anyInReach(pair, above, highest > own || base != nil)
		}
	})
	return level
}

// stepsStayLevel says whether no step of a pair costs, with its next value, more than own. All are on the upper side.
func (r *recursion) stepsStayLevel(pair int, own float64) bool {
	side, extra := float64(r.side), r.nature.StepError(pair, r.side)
	r.entries = mdp.Resize(r.entries, len(r.v.Next))
	r.stage().SpreadCosts(r.entries, pair)
	r.schedule.Progress.Spend(4 * len(r.entries))
	above := func(next int32) bool {
		cost, value := side*(r.entries[next]+extra), side*r.v.Next[next]
		return (cost > 0 || value > own) && cost+value+2*r.share*(math.Abs(cost)+math.Abs(value)+own) > own
	}
	if _, anywhere := r.nature.Set().Reach(pair); !anywhere {
		return !r.anyInReach(pair, above, false)
	}
	for next := range int32(len(r.entries)) {
		if above(next) {
			return false
		}
	}
	return true
}

// spreadInfinities makes infinite each state that has an option of infinite worth.
func (r *recursion) spreadInfinities() {
	for grew := true; grew; {
		grew = false
		r.v.hideInfinities()
		r.forget()
		if r.v.Finite() && !r.canStop() {
			return
		}
		r.eachOption(func(options []option) {
			if o := options[0]; math.IsInf(o.worth, 0) && !math.IsInf(r.v.Now[o.state], 0) {
				if r.v.Now[o.state], grew = o.worth, true; !r.v.Finite() {
					r.v.unbounded[o.state] = true
				}
			}
		})
	}
}

// offerToGiveUp lets every state stop at a great cost, so that the dead ends have finite values.
func (r *recursion) offerToGiveUp(m *menu, values, cost []float64) {
	size := max(r.schedule.unit, vec.MaxAbs(cost))
	for _, x := range values {
		if !math.IsInf(x, 0) {
			size = max(size, math.Abs(x))
		}
	}
	for state := range values {
		r.add(m, option{state: state, worth: r.sense * giveUpFactor * size, pair: stop}, cost)
	}
}

// nearlyUndiscounted returns the operator with a discount just below 1.
func (o Operator) nearlyUndiscounted() Operator {
	model, dynamics := *o.schedule.model, *o.Dynamics
	model.Discount = dp.NearlyOne
	dynamics.schedule = NewSchedule(&model, mdp.Options{Progress: o.schedule.Progress, Tolerance: o.schedule.tolerance})
	o.Dynamics = &dynamics
	return o
}

// fixCeilings decides once which pairs take their ceilings, by a discounted guide. Any such choice gives a bound.
func (r *recursion) fixCeilings() {
	states := len(r.v.Now)
	guide := r.nearlyUndiscounted().Maximize(r.among).Q().Table()(0, states)
	cost, ceiling := r.cost.Step(0, states), r.ceiling(0, states)
	for pair, worth := range guide {
		if worth >= ceiling[pair] && cost[pair] != 0 {
			cost[pair] = max(mdp.LargestInput, 2*ceiling[pair])
		} else {
			ceiling[pair] = infinity
		}
	}
}
