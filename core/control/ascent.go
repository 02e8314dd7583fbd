package control

import (
	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/newton"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

const (
	// A linear solve may leave this share of the gradient, and tailShare of the worst state's, relative to
	// its mass. A step that is wrong in the tails costs nothing now, and hundreds of steps to undo later.
	forcingTerm, tailShare = 0.1, 0.9
	mostProducts           = 500
	// Conjugate directions are remembered up to this many. Among more states they span too little to repay their memory.
	mostRemembered, mostStatesRemembered = 300, 28_000

	firstDamping = 0.1
	// The barrier's weight starts at this share of Newton's decrement. Like the damping, it then follows how far steps can be trusted.
	firstBarrier, barrierRelief = 0.01, 3
	// negligible is a mass, spread over all the states, that is not worth fitting.
	negligible = 1e-11
	// largeCost is the size of g from which its rounding nears the default tolerance.
	largeCost = 1e4
)

// ascent takes damped Newton steps on F(g) − penalty·‖g − centre‖²/2.
type ascent struct {
	*dual
	newton  newton.Damped
	penalty float64
	centre  []float64
	// slope is the gradient, with the penalty's, and direction is that of the last step.
	slope, direction []float64
	// barrier stays empty until the edge of what is reachable shows itself. See weighBarrier.
	barrier                           mdp.Staged[float64]
	barrierWeight                     float64
	preconditioner                    *preconditioner
	scratch, unsolved, mass, diagonal []float64
}

func newAscent(d *dual) *ascent {
	a := &ascent{dual: d, preconditioner: newPreconditioner(d)}
	for _, v := range []*[]float64{&a.centre, &a.slope, &a.direction, &a.scratch, &a.unsolved, &a.mass, &a.diagonal} {
		*v = make([]float64, len(d.g))
	}
	if a.newton.Damping, a.newton.Progress = firstDamping, d.progress; len(d.g) <= mostStatesRemembered {
		a.newton.Memory = min(len(d.g), mostRemembered)
	}
	return a
}

// measure sets slope, with the tail pooled, and returns the function's value.
func (a *ascent) measure() float64 {
	vec.Subtract(a.slope, a.centre, a.g)
	// F ignores a constant in g, so the penalty must too.
	demean(a.slope)
	value := a.value - a.penalty*vec.Dot(a.slope, a.slope)/2
	vec.SumScaled(a.slope, a.gradient, a.penalty, a.slope)
	a.tail.pool(a.slope)
	return value
}

// step climbs once, and says whether it could. Its linear solve need not leave less than enough.
func (a *ascent) step(enough float64) bool {
	if a.nearEdge() {
		a.moveOrigin()
	}
	value := a.measure()
	a.findDirection(enough)
	copy(a.scratch, a.offset)
	noise := 10 * a.rounding() * (1 + vec.MaxAbs(a.offset))
	decrement := vec.Dot(a.slope, a.direction)
	length := a.newton.Advance(decrement, noise, func(length float64) (rise, slope float64) {
		a.move(a.scratch, length, a.direction)
		return a.measure() - value, vec.Dot(a.slope, a.direction)
	})
	switch {
	case a.nearEdge() && length == 1:
		a.barrierWeight /= barrierRelief
	case a.nearEdge():
		a.barrierWeight *= min(2, 1/length)
	case length < newton.ShortStep || vec.MaxAbs(a.g) > largeCost:
		a.barrier, a.barrierWeight = a.newTable(), firstBarrier*decrement
	}
	return length > 0
}

// findDirection solves for Newton's step, in which each state is damped in proportion to its mass.
func (a *ascent) findDirection(enough float64) {
	imbalance, weights := floats.Norm(a.slope, 1), a.policy
	if a.nearEdge() {
		weights = a.weighBarrier()
	}
	for s, reached := range a.reached() {
		a.mass[s] = max(reached, a.target[s]) + negligible/float64(len(a.g))
	}
	a.tail.pool(a.mass)
	vec.Scale(a.diagonal, a.newton.Damping, a.mass)
	vec.Shift(a.diagonal, a.diagonal, a.penalty)
	clear(a.direction)
	copy(a.unsolved, a.slope)
	worstShare := func() float64 {
		vec.Divide(a.scratch, a.unsolved, a.mass)
		return vec.MaxAbs(a.scratch)
	}
	aim, tailAim := max(forcingTerm*imbalance, enough), tailShare*worstShare()
	solved := func() bool { return floats.Norm(a.unsolved, 1) <= aim && (a.penalty > 0 || worstShare() <= tailAim) }
	curvature := func(dst, x []float64) {
		a.curve(dst, x, weights)
		a.tail.pool(dst)
	}
	precondition := func(dst, x []float64) {
		a.preconditioner.apply(dst, x)
		a.tail.pool(dst)
	}
	for {
		most := a.preconditioner.prepare(a.diagonal, weights)
		steps := a.newton.Solve(a.direction, a.unsolved, curvature, a.diagonal, precondition, most, solved)
		if steps < most || most == mostProducts {
			return
		}
		a.preconditioner.useBands()
	}
}

func (a *ascent) nearEdge() bool { return a.barrier.Data != nil }

// weighBarrier returns what stands for the policy in the curvature.
//
// Near the edge g is huge, and most actions have a chance of about 0. They add no curvature until a step
// makes one the best, where F has a kink, so Newton's method alone finds one kink a step. Here each action
// gets the curvature that a log barrier would give it, as in an interior point method. F itself is unchanged.
func (a *ascent) weighBarrier() mdp.Staged[float64] {
	actions := a.model.Actions
	for visit, mass := range a.marginals.Data[:len(a.policy.Data)/actions] {
		barrier := a.barrierWeight / (mass + 1e-300)
		for pair := visit * actions; pair < (visit+1)*actions; pair++ {
			// No action can have more curvature than it would with a chance of 1.
			gap := 1 - a.originLogs.Data[pair]
			a.barrier.Data[pair] = a.policy.Data[pair] + min(1, barrier/gap)/gap
		}
		a.progress.Spend(10 * actions)
	}
	return a.barrier
}

func demean(x []float64) { vec.Shift(x, x, -floats.Sum(x)/float64(len(x))) }
