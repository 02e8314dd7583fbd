package recursion

import (
	"math"
	"slices"

	"mdpbounds/core/dp"
	"mdpbounds/core/internal/roundoff"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

const (
	// slowRate is the shrinking of a step's change above which solving for nature's current rows is quicker.
	slowRate = 0.7
	// stepsInAJump is about how many steps take as long as that, on a large model.
	stepsInAJump = 30
	// mostSteps and mostStalls end an iteration that gets nowhere. Its remainder still goes on the safe side.
	mostSteps, mostStalls = 500, 8
	// menuWidth is how many of a state's best options are solved for.
	menuWidth = 4
	// On a model of over largeModel transitions, the iteration may stop within coarseShare of
	// nature's whole effect, unless a finer tolerance is asked for. Digits past that cost most of the time, and say little.
	largeModel, coarseShare = 50_000, 3e-3
)

// solveDiscounted finds the fixed point. The operator T is monotone, and T(v + k) = T v + γk. So for any v,
// with k = max(T v − v)/(1 − γ), the fixed point is at most T v + γk. The rest only proposes the next v.
func (r *recursion) solveDiscounted() {
	s, v, side := r.schedule, r.v, float64(r.side)
	tail := s.model.Discount / (1 - s.model.Discount)
	r.freeze()
	clear(v.Now)
	copy(v.Now, r.start)
	start, next := slices.Clone(v.Now), make([]float64, len(v.Now))
	if r.nature == nil && !r.canStop() {
		r.jump()
	}
	lastSpan, narrowest, stalls, correction := infinity, infinity, 0, r.newCorrection()
	for steps := 1; ; steps++ {
		r.apply(next)
		least, greatest := vec.RangeOfChange(next, v.Now)
		if r.canStop() {
			// Stopping is a step to a state whose value never changes.
			least, greatest = min(least, 0), max(greatest, 0)
		}
		span, noise, fine := greatest-least, r.noise(next), s.tolerance*max(s.unit, vec.MaxAbs(next))
		goal := max(fine, r.coarseGoal(next, start, tail*least, tail*greatest))
		if tail*span <= goal || span <= 2*noise || steps == mostSteps || stalls == mostStalls {
			remainder := max(side*least, side*greatest)
			v.Allowance = min(tail*span, fine) + 3*noise/(1-s.model.Discount)
			// The noise leaves a step from the result strictly inside it, which Implicit relies on.
			r.addRemainder(next, side*tail*(remainder+noise+(2*r.share+4*roundoff.Unit)*math.Abs(remainder)))
			return
		}
		if steps > trialSteps && span > correctedRate*lastSpan {
			correction = nil
		} else if correction != nil {
			r.correct(correction, next)
		}
		if copy(v.Now, next); correction != nil || span <= slowRate*lastSpan || (goal > fine && tail*span*math.Pow(span/lastSpan, stepsInAJump) <= goal) {
			lastSpan = span
			continue
		}
		if stalls++; span < narrowest/2 {
			narrowest, stalls = span, 0
		}
		r.forget()
		r.jump()
		lastSpan = infinity
	}
}

// coarseGoal returns the error that a large model may be left with, given limits on the remainder.
func (r *recursion) coarseGoal(v, start []float64, least, greatest float64) float64 {
	if r.nature == nil || r.chosen != nil || r.schedule.tolerance < mdp.DefaultTolerance || r.stage().P.Entries() <= largeModel {
		return 0
	}
	low, high := vec.RangeOfChange(v, start)
	if r.start == nil {
		return coarseShare * max(high+least, -low-greatest)
	}
	return coarseShare * max(low+least, -high-greatest)
}

// jump moves the values to those of the ordinary model in which nature keeps to its current rows.
func (r *recursion) jump() {
	s, cost := r.schedule, r.cost.Step(0, len(r.v.Now))
	precision := dp.Precision{Tolerance: s.tolerance * (1 - s.model.Discount) / 4}
	var values []float64
	var accuracy float64
	if r.nature == nil && !r.canStop() {
		values, accuracy = r.solveStage(r.plainStage(cost), precision)
	} else {
		m := &menu{}
		r.reserve(m, len(r.v.Now))
		r.eachOption(func(options []option) {
			for _, o := range options[:min(len(options), menuWidth)] {
				r.add(m, o, cost)
			}
		})
		values, accuracy = r.solve(m, precision)
	}
	// The solver's own error must not hide a state whose value is 0.
	for state, x := range values {
		if r.v.Now[state] = x; math.Abs(x) <= min(accuracy, precision.Tolerance*s.unit) {
			r.v.Now[state] = 0
		}
	}
}

func (r *recursion) plainStage(table []float64) *mdp.Stage {
	cost := make([]float64, len(table))
	if vec.Scale(cost, r.sense, table); r.among != nil {
		vec.Add(cost, cost, r.among(0, len(r.v.Now)))
	}
	for pair, c := range cost {
		if math.IsNaN(c) {
			cost[pair] = infinity
		}
	}
	stage := mdp.NewStage(cost, r.stage().P)
	if r.policy != nil {
		return r.policy.Frozen().Chain(stage, 0, r.schedule.Progress)
	}
	return stage
}

// addRemainder sets the values to next + remainder, except in a set of states
// that are worth 0 and which a step leaves at 0. Those are exact.
func (r *recursion) addRemainder(next []float64, remainder float64) {
	const mostRounds = 30
	v, after := r.v.Now, make([]float64, len(next))
	var zeros []int
	for state, x := range next {
		if x == 0 && v[state] == 0 && float64(r.side)*remainder >= 0 {
			zeros = append(zeros, state)
		}
	}
	for round := 0; ; round++ {
		vec.Shift(v, next, remainder)
		r.outward(v, 0)
		r.forget()
		if len(zeros) == 0 || round == mostRounds {
			return
		}
		for _, state := range zeros {
			v[state] = 0
		}
		r.apply(after)
		count := len(zeros)
		if zeros = slices.DeleteFunc(zeros, func(state int) bool { return after[state] != 0 }); len(zeros) == count {
			return
		}
	}
}
