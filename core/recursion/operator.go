package recursion

import (
	"mdpbounds/core/ambiguity"
	"mdpbounds/core/internal/vec"
)

// Cost is what a recursion adds up.
type Cost struct {
	Step     Table
	Terminal []float64
	// ErrorOf, if not nil, says that the recursion bounds an error of these values, and Step carries their rounding.
	ErrorOf *Values
	// Under is the policy that those are the values of, where that matters to a recursion which does not follow it.
	Under *Policy
	// Invariant says that the costs and rows that Step stands for, and any set of actions, are the same at every stage.
	Invariant bool
}

// Nature chooses each pair's row from a set, so as to push a recursion to its side.
type Nature struct {
	// Set returns the current stage's.
	Set func() ambiguity.Set
	// ChargesSteps says whether, at the current stage, a pair's cost changes with its row.
	ChargesSteps func() bool
	// CostsByNext says whether what it charges is the stage's own costs by next state.
	CostsByNext func() bool
	// StepError returns what a pair's steps may cost beyond the stage's own costs by next state, on one side.
	StepError func(pair int, side Side) float64

	aimedBy *Q
}

// Operator is a Bellman operator: v becomes cost + D v, at each pair.
type Operator struct {
	*Dynamics
	cost   Cost
	nature *Nature
	// ownCosts says that cost holds the stages' own, on which nature's choice bears.
	ownCosts bool
	ceiling  Table
	start    []float64
	// evaluated, if not nil, remembers the values of policies, since several theorems may ask for the same.
	evaluated map[evaluation]*Values
}

type evaluation struct {
	policy *Policy
	side   Side
}

// WithCost returns the operator of these dynamics under a cost.
func (d *Dynamics) WithCost(cost Cost) Operator { return Operator{Dynamics: d, cost: cost} }

// Against lets nature choose the rows. cost must hold the stages' own costs.
func (o Operator) Against(nature *Nature) Operator {
	o.nature, o.ownCosts, o.evaluated = nature, true, map[evaluation]*Values{}
	return o
}

// WithCost returns the operator with the same rows, under a cost that does not depend on them.
func (o Operator) WithCost(cost Cost) Operator {
	return Operator{Dynamics: o.Dynamics, cost: cost, nature: o.nature}
}

// AtMost holds each pair's value to a ceiling, for Maximize.
func (o Operator) AtMost(ceiling Table) Operator {
	o.ceiling = ceiling
	return o
}

// Near says which values to start from, with no horizon.
func (o Operator) Near(v *Values) Operator {
	o.start = v.Next
	return o
}

// Evaluate returns the values of a policy, on one side.
func (o Operator) Evaluate(policy *Policy, side Side) *Values {
	v := o.evaluated[evaluation{policy, side}]
	if v == nil {
		v = o.newRecursion(side, -side, rule{policy: policy}).drive()
	}
	if o.evaluated != nil {
		o.evaluated[evaluation{policy, side}] = v
	}
	return v
}

// EvaluateOrStop returns, from above, the greater of a payoff and the policy's value, where the payoff
// may be taken at any stage. The policy goes on only where goesOn has its action, and is sure of it.
func (o Operator) EvaluateOrStop(policy *Policy, goesOn Table, payoff *Values) *Values {
	return o.newRecursion(Above, -Above, rule{policy: policy, among: goesOn, payoff: payoff}).drive()
}

// EvaluateUntil is Evaluate with no horizon, for paths that end at a state whose value is given.
func (o Operator) EvaluateUntil(policy *Policy, state int, value float64, side Side) *Values {
	return o.newRecursion(side, -side, rule{policy: policy, end: &option{state: state, worth: value, pair: stop, capped: -1}}).drive()
}

// Minimize returns, from below, the least values over a set of actions.
func (o Operator) Minimize(among Table) *Values {
	return o.newRecursion(Below, -Below, rule{among: among}).drive()
}

// Maximize returns, from above, the greatest values over a set of actions.
func (o Operator) Maximize(among Table) *Values {
	return o.newRecursion(Above, -Above, rule{among: among}).drive()
}

// Minimax returns the policy whose values are least when nature makes them greatest.
func (o Operator) Minimax(among Table) *Policy {
	chosen := &Policy{Actions: make([]int32, len(o.cost.Terminal))}
	episodic := o.schedule.Episodic()
	if episodic {
		o = o.nearlyUndiscounted()
	}
	switch v := o.newRecursion(Above, 1, rule{among: among, chosen: chosen}).drive(); {
	case o.evaluated == nil || episodic:
	case o.schedule.Stationary():
		o.Near(v).Evaluate(chosen, Above)
	default:
		o.evaluated[evaluation{chosen, Above}] = v
	}
	return chosen
}

// rule says how a recursion acts in each state: by a policy, or else by the best action among some.
type rule struct {
	policy *Policy
	among  Table
	payoff *Values
	// end, if not nil, is what one state does in place of the policy.
	end *option
	// chosen, if not nil, is given the best actions.
	chosen *Policy
}

// recursion is an operator with a rule, and the values that it is applied to.
type recursion struct {
	*Q
	rule
	// sense is 1 where choices make the values least, and −1 where they make them greatest.
	sense         float64
	extrapolation extrapolation
}

func (o Operator) newRecursion(side, sense Side, rule rule) *recursion {
	v := o.schedule.NewValues(o.cost.Terminal)
	v.recursion = &recursion{Q: o.newQ(v, side, rule.policy == nil || rule.policy.Actions == nil), rule: rule, sense: float64(sense)}
	return v.recursion
}

// drive is the one place that tells a horizon, a discount and episodes apart.
func (r *recursion) drive() *Values {
	switch s := r.schedule; {
	case s.err != nil:
	case s.Episodic():
		r.solveEpisodic()
	case s.Stationary():
		r.solveDiscounted()
	default:
		r.induct()
	}
	return r.v
}

func (r *recursion) induct() {
	s, v := r.schedule, r.v
	r.outward(v.Now, 0)
	v.Allowance = r.noise(v.Now)
	steady, mayBeSteady := false, r.mayExtrapolate()
	step := func(from, to int) {
		if from == 0 {
			steady = mayBeSteady && r.extrapolate()
		}
		if steady {
			return
		}
		if r.step(v.Now[from:to], from); to == len(v.Now) {
			v.Allowance = r.noise(v.Now) + s.model.Discount*v.Allowance
		}
	}
	if r.nature == nil {
		s.EachBlock(len(v.Now), step)
		return
	}
	// The sets serve one objective at a time.
	s.Each(func() { s.blocks(len(v.Now), step) })
}

// step sets dst to the operator's result on v.Next, for the states from from on, moved outward.
func (r *recursion) step(dst []float64, from int) {
	switch {
	case r.policy == nil:
		r.best(dst, from, r.sense, r.among, nil, r.chosen)
	case r.payoff == nil:
		r.follow(dst, from, r.policy)
	default:
		r.followOrStop(dst, from)
	}
	if r.end != nil && uint(r.end.state-from) < uint(len(dst)) {
		dst[r.end.state-from] = r.end.worth
	}
	r.outward(dst, from)
}

// canStop says that the recursion can end at a value of its own.
func (r *recursion) canStop() bool { return r.payoff != nil || r.ceiling != nil || r.end != nil }

func (r *recursion) followOrStop(dst []float64, from int) {
	to, payoff := from+len(dst), r.payoff.Now[from:][:len(dst)]
	if from == 0 {
		r.idle = vec.MaxAbs(r.v.Next) == 0
	}
	if clear(dst); !r.idle {
		r.follow(dst, from, r.policy)
	}
	if r.among != nil || r.policy.Actions == nil {
		for state := from; state < to; state++ {
			if r.goesOn(state, from, to) < 0 {
				dst[state-from] = 0
			}
		}
	}
	vec.Max(dst, dst, payoff)
}

// goesOn returns the pair by which EvaluateOrStop may go on from a state of a block, or −1.
func (r *recursion) goesOn(state, from, to int) int {
	actions := r.schedule.model.Actions
	pair := r.policy.Sure(state, actions)
	if pair >= 0 && r.among != nil && r.among(from, to)[pair-from*actions] != 0 {
		return -1
	}
	return pair
}

// apply returns one step from the current values, with no horizon.
func (r *recursion) apply(dst []float64) {
	r.forget()
	r.schedule.blocks(len(dst), func(from, to int) { r.step(dst[from:to], from) })
}

// freeze finds the operator's tables once, for the many steps of a fixed point.
func (r *recursion) freeze() {
	for _, table := range []*Table{&r.cost.Step, &r.among, &r.ceiling} {
		if *table != nil {
			// Taken by blocks, the tables that it is made from stay small.
			whole := make([]float64, 0, len(r.v.Now)*r.schedule.model.Actions)
			r.schedule.blocks(len(r.v.Now), func(from, to int) { whole = append(whole, (*table)(from, to)...) })
			*table = r.schedule.Whole(whole)
		}
	}
}
