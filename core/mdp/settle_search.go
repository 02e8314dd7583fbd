package mdp

import (
	"math"

	"mdpbounds/core/kernel"
)

// policySearch finds a discounted fixed point by policy iteration. Each round starts
// with a Bellman step T, which proves for any v, with tail = γ/(1−γ), that
//
//	T v + tail·min(T v − v)  ≤  V*  ≤  T v + tail·max(T v − v)
//
// Everything else only proposes the next v, so no fault in it can make a claim false.
type policySearch struct {
	Precision
	pace      *kernel.Pace
	optimizer *Optimizer
	dynamics  *Dynamics
	change    []float64
	policy    []int32
	// base, if not nil, is what the values sought are a correction to.
	base []float64
	// slow is nil for as long as plain sweeps do well.
	slow *slowSearch
}

const (
	// quickRounds is more rounds than a model that mixes quickly needs.
	quickRounds = 20
	// Plain sweeps are given up once this many of them fail to halve the span.
	sweepsPerHalving = 6
	// patience is how many rounds may fail to halve a span that is close to rounding.
	patience = 3
	// roughPatience is how many may fail to halve it before rough evaluations are given up.
	roughPatience = 20
)

func newPolicySearch(states int, precision Precision, pace *kernel.Pace) *policySearch {
	return &policySearch{
		Precision: precision, pace: pace,
		optimizer: NewOptimizer(states, precision.Discount, precision.Unit, pace),
		dynamics:  NewDynamics(precision.Discount, pace),
		change:    make([]float64, states), policy: make([]int32, states),
	}
}

// run returns values and a bound on their error before their last rounding. It stops
// when that is within what allowed gives for their size, or rounding forbids it.
func (x *policySearch) run(stage *Stage, start []float64, allowed func(size float64) float64) ([]float64, float64) {
	v, o := make([]float64, stage.States()), x.optimizer
	copy(v, start)
	o.Strict = true
	tail := x.Discount / (1 - x.Discount)
	least, first, idle := math.Inf(1), 0.0, 0
	for round := 0; ; round++ {
		if x.slow == nil {
			// The proof is blind to a constant in v, and small numbers round less.
			middle, _ := midrange(v)
			kernel.Shift(v, v, -middle)
		}
		o.Step(stage, v)
		kernel.Subtract(x.change, o.Value, v)
		drift, radius := midrange(x.change)
		noise := 2 * stage.P.Rounding() * max(kernel.MaxAbs(v), kernel.MaxAbs(o.Value))
		accuracy := tail*(radius+2*lastPlace*math.Abs(drift)) + (1+tail)*noise
		level, spread := midrange(o.Value)
		aim := allowed(math.Abs(level+tail*drift) + spread - accuracy)
		copy(v, o.Value)
		if idle++; radius < least/2 {
			least, idle = radius, 0
		}
		stalled := radius <= noise/4 || (idle >= patience && radius <= 64*noise) || idle > 100+len(v)
		if accuracy <= aim || stalled {
			kernel.Shift(v, v, tail*drift)
			return v, accuracy
		}
		first = max(first, accuracy)
		x.pace.Report(math.Log(first/accuracy) / math.Log(first/max(aim, tail*noise)))
		x.pace.Spend(500 + 12*len(v))

		enough := max(aim/tail/2, noise/8)
		if x.slow != nil {
			x.slow.careful = x.slow.careful || idle > roughPatience
			x.slow.improve(stage, o, v, x.base, enough/radius)
		} else if round == quickRounds || !x.sweepPolicy(stage, v, radius, enough) {
			x.slow = newSlowSearch(stage, x.Discount, x.pace)
			copy(v, o.Value)
			kernel.Shift(v, v, tail*drift)
			x.slow.begin(stage, v, o.Policy, start == nil && x.base == nil)
		}
	}
}

// sweepPolicy moves v toward the greedy policy's values, up to a constant, and says
// whether that went quickly. The fewer states changed action, the further it goes.
func (x *policySearch) sweepPolicy(stage *Stage, v []float64, radius, enough float64) bool {
	share := adopt(x.policy, x.optimizer.Policy)
	chain, aim := chainOf(stage, x.policy, x.pace), max(enough, radius*share/8)
	if chain != stage && aim < radius/100 {
		// Enough sweeps lie ahead to repay gathering the rows.
		chain.P.Pack(x.pace)
	}
	for sweeps, halved := 2, radius/2; radius > aim; sweeps += 2 {
		x.dynamics.Q(x.change, chain, v)
		x.dynamics.Q(v, chain, x.change)
		kernel.Subtract(x.change, v, x.change)
		if _, radius = midrange(x.change); radius <= halved {
			sweeps, halved = 0, radius/2
		} else if sweeps >= sweepsPerHalving {
			// Rounding is no reason to change method.
			return radius <= 4*chain.P.Rounding()*kernel.MaxAbs(v)
		}
		x.pace.Spend(500 + 4*len(v))
	}
	return true
}

// adopt copies next into policy, and returns the share of states whose action changed.
func adopt(policy, next []int32) float64 {
	changed := 0
	for s, a := range next {
		if policy[s] != a {
			policy[s] = a
			changed++
		}
	}
	return float64(changed) / float64(len(policy))
}

func chainOf(stage *Stage, policy []int32, pace *kernel.Pace) *Stage {
	if stage.Actions == 1 {
		return stage
	}
	pace.Spend(20 * len(policy))
	return Policy{Actions: [][]int32{policy}}.Chain(stage, 0, pace)
}
