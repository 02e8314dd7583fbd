package control

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/floats"

	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

// Goal asks for the policy nearest to Reference, in KL, that carries Source to Target.
type Goal struct {
	Source, Target []float64
	// Reference is even over the allowed actions if it is the zero Policy.
	Reference mdp.Policy
	// Start, if not nil, is a terminal cost to start from.
	Start []float64
	// MaxIterations, if not nil, may all be spent, however much work they take, and the status is never NearlyConverged.
	MaxIterations *int
}

// Status says how the law reached stands to the target.
type Status string

const (
	Converged       Status = "converged"       // It is within the tolerance, in L1.
	NearlyConverged Status = "nearlyConverged" // It is within 1,000 times that, and further digits come slowly.
	Unreachable     Status = "unreachable"     // No policy ends at the target, and there is a proof.
	IterationLimit  Status = "iterationLimit"  // None of these could be shown.
)

// Iterate is the soft policy of a terminal cost, by where it leads.
type Iterate struct {
	TerminalCost []float64
	// Marginals has a row for each time, 0 … T.
	Marginals mdp.Staged[float64]
	// Residual is the L1 distance of the last of them from the target.
	Residual float64
}

// Steering is the policy found. Whatever the status, no policy with the same last marginal has less KL.
type Steering struct {
	Status Status
	// For an unreachable target, Iterate's TerminalCost is the proof, which runs from 0 to 1.
	Iterate
	Policy     mdp.Staged[float64]
	KL         *Divergence
	Iterations int
	// Margin and Slack are for an unreachable target. Every policy's mean of the proof exceeds the
	// target's by Margin, and none ends more than Slack nearer to the target, in Euclidean distance.
	Margin, Slack float64
	// ReferenceMarginals is filled only with Details.
	ReferenceMarginals mdp.Staged[float64]
	// Trace holds the first iterates of plain IPF.
	Trace []Iterate
}

// Steer finds the policy nearest to the reference among those that end at the
// target or, if there are none, among those that end nearest to it. The model's
// costs only forbid actions, and its discount plays no part.
func Steer(m *mdp.Model, goal Goal, options mdp.Options) (*Steering, error) {
	reference, err := goal.check(m, options.Progress)
	if err = cmp.Or(err, options.Check()); err != nil {
		return nil, err
	}
	options.Tolerance = cmp.Or(options.Tolerance, mdp.DefaultTolerance)
	d, result := newDual(m, reference, goal.Source, goal.Target, options.Progress), &Steering{}
	if options.Details || options.Trace > 0 {
		d.begin(nil)
	}
	if options.Details {
		result.ReferenceMarginals = d.iterate().Marginals
	}
	for range options.Trace {
		// A zero is taken as the least number that keeps g finite.
		d.fit(1e-300)
		result.Trace = append(result.Trace, d.iterate())
	}
	trimmed := d.trimTarget(options.Tolerance / 4)
	d.begin(goal.Start)
	s := &search{ascent: newAscent(d), prover: newProver(d, goal.Target), tolerance: options.Tolerance - 2*trimmed}
	result.Status = s.run(goal.MaxIterations)
	vec.Subtract(d.gradient, d.reached(), goal.Target)
	result.Iterate, result.Policy, result.Iterations = Iterate{d.g, d.marginals, d.residual()}, d.policy, s.iterations
	if result.Status == Unreachable {
		result.TerminalCost, result.Margin, result.Slack = s.prover.proof, s.prover.margin, s.slack()
	}
	found := &policyTable{model: m, progress: options.Progress, policy: asPolicy(d.policy)}
	result.KL = diverge(d.flow, found, reference, goal.Source, m.Horizon, true)
	return result, nil
}

func (goal Goal) check(m *mdp.Model, progress *mdp.Progress) (*policyTable, error) {
	if m.Horizon == 0 {
		return nil, mdp.Invalid("model.horizon", "is missing. Give the time at which the target is to be reached.")
	}
	err := cmp.Or(mdp.CheckLaw("goal.source", goal.Source, m.States), mdp.CheckLaw("goal.target", goal.Target, m.States))
	if path := "options.warmStart.terminalCost"; goal.Start != nil {
		err = cmp.Or(err, mdp.CheckLength(path, len(goal.Start), m.States), mdp.CheckFinite(path, goal.Start))
	}
	if err != nil {
		return nil, err
	}
	return newPolicyTable("goal.reference", m, goal.Reference, progress)
}

// trimTarget drops the target's mass on states where no policy can end, and returns it, unless it
// is more than most. Such a tail fits in the tolerance, but would draw g on without end.
func (d *dual) trimTarget(most float64) float64 {
	kept := indicate(d.flow.support(d.reference, d.source)(d.model.Horizon))
	vec.Multiply(kept, kept, d.target)
	if trimmed := floats.Distance(kept, d.target, 1); trimmed <= most {
		d.target = floats.ScaleTo(kept, 1/(1-trimmed), kept)
		return trimmed
	}
	return 0
}

// begin moves to start, unless that is worse than the reference, where F is 0.
func (d *dual) begin(start []float64) {
	if start != nil {
		if d.moveTo(start); d.value > d.rounding()*vec.MaxAbs(start) {
			return
		}
	}
	clear(d.g)
	d.moveTo(d.g)
}

func (d *dual) iterate() Iterate {
	return Iterate{slices.Clone(d.g), mdp.Staged[float64]{Width: d.marginals.Width, Data: slices.Clone(d.marginals.Data)}, d.residual()}
}

func asPolicy(table mdp.Staged[float64]) mdp.Policy {
	return mdp.Policy{Probabilities: slices.Collect(slices.Chunk(table.Data, table.Width))}
}
