package mdp

import "mdpbounds/core/kernel"

// Solution is the values of a policy, in the model's own sense.
type Solution struct {
	Value Staged[float64]
	// Policy is left empty by Evaluate.
	Policy Staged[int32]
	// Q is filled only with Details.
	Q Staged[float64]
	// Accuracy is a proved bound on the error of Value, rounding included.
	Accuracy float64
	// Trace has a row for each iterate of the textbook method.
	Trace Staged[float64]
}

// NewSolution returns a Solution with room for Value and, with Details, for Q.
func NewSolution(m *Model, options Options) *Solution {
	solution := &Solution{Value: m.NewValues(options, options.Kept(m), m.States)}
	if options.Details {
		solution.Q = m.NewValues(options, options.Kept(m), m.States*m.Actions)
	}
	return solution
}

// Solve finds the optimal values and policy.
func Solve(m *Model, options Options) (*Solution, error) {
	solution := NewSolution(m, options)
	solution.Policy = NewResult[int32](options, options.Kept(m), m.States)
	optimizer := NewOptimizer(m.States, m.Discount, m.Unit(), options.Pace)
	optimizer.ReuseProducts()
	step := func(t int, v []float64) {
		optimizer.Step(m.Stage(t), v)
		copy(v, optimizer.Value)
	}
	solution.Trace = Iterates(m, options, step)
	if m.Horizon == 0 {
		return solution, solution.settle(m, Policy{}, options)
	}
	return solution, solution.induct(m, options, func(t int, v []float64) {
		step(t, v)
		solution.Policy.Set(t, optimizer.Policy)
	})
}

// Evaluate finds the values of a policy.
func Evaluate(m *Model, policy Policy, options Options) (*Solution, error) {
	if err := policy.Check("policy", m); err != nil {
		return nil, err
	}
	solution := NewSolution(m, options)
	follower := NewFollower(m.States, m.Discount, options.Pace)
	follower.ReuseProducts()
	step := func(t int, v []float64) { policy.Step(follower, m.Stage(t), t, v) }
	solution.Trace = Iterates(m, options, step)
	if m.Horizon == 0 {
		return solution, solution.settle(m, policy, options)
	}
	return solution, solution.induct(m, options, step)
}

// induct runs backward induction, where step turns V_{t+1} into V_t in place.
func (s *Solution) induct(m *Model, options Options, step func(t int, v []float64)) error {
	v := append([]float64(nil), m.Terminal...)
	dynamics := NewDynamics(m.Discount, options.Pace)
	size, rounding := kernel.MaxAbs(v), 0.0
	return Backward(m, options.Pace, func(t int) error {
		dynamics.RecordQ(s.Q, t, m.Stage(t), v)
		step(t, v)
		s.Value.Set(t, v)
		nextSize := size
		size = kernel.MaxAbs(v)
		rounding = m.Discount*rounding + m.Stage(t).P.Rounding()*(size+3*nextSize)
		s.Accuracy = max(s.Accuracy, rounding)
		return nil
	})
}

// settle records the fixed point under a policy or, if that is empty, under the best one.
func (s *Solution) settle(m *Model, policy Policy, options Options) error {
	fixed, err := settleModel(m, policy, options)
	if err != nil {
		return Within("model", err)
	}
	s.Value.Set(0, fixed.Value)
	s.Policy.Set(0, fixed.Policy)
	s.Accuracy = fixed.Accuracy
	NewDynamics(m.Discount, options.Pace).RecordQ(s.Q, 0, m.Stage(0), fixed.Value)
	return nil
}

// Iterates returns the first iterates v_1, v_2, … of step: from the terminal cost
// backward, or with no horizon from 0.
func Iterates(m *Model, options Options, step func(t int, v []float64)) Staged[float64] {
	if options.Trace == 0 {
		return Staged[float64]{}
	}
	count, v := options.Trace, make([]float64, m.States)
	if m.Horizon > 0 {
		count = min(count, m.Horizon)
		copy(v, m.Terminal)
	}
	iterates := m.NewValues(options, count, m.States)
	for k := range count {
		step(max(0, m.Horizon-1-k), v)
		iterates.Set(k, v)
		options.Pace.Spend(200 + 8*m.States)
	}
	return iterates
}
