// Package bridge solves Schrödinger bridges. Given a reference chain with kernels
// K_0 … K_{T−1}, it finds the path law nearest in KL to the reference started at
// the source μ, among those that start at μ and end at the target ν:
//
//	ψ_t = K_t ψ_{t+1}      φ_{t+1} = K_tᵀ φ_t      ρ_t = φ_t ψ_t
//	ρ_0 = μ                ρ_T = ν
//
// Potentials are held as logs, since they outgrow any floating-point number.
package bridge

import (
	"math"

	"mdpbounds/core/kernel"
	"mdpbounds/core/mdp"
)

// Problem is a bridge to be found. Its laws are still to be checked.
type Problem struct {
	Reference       Reference
	States, Horizon int
	Source, Target  []float64
}

// DefaultMaxIterations is far more than a problem takes that can be solved at all.
const DefaultMaxIterations = 1000

// Options says how far to go, and what else to return.
type Options struct {
	// Tolerance is the L1 error allowed in the two ends together.
	Tolerance     float64
	MaxIterations int
	// WarmStart is log φ_T of an earlier result, or nil.
	WarmStart                             []float64
	Kernels, Coupling, ReferenceMarginals bool
	// Trace is how many iterates of plain IPF to return, and Paths how many sample paths.
	Trace, Paths int
	Seed         uint64
	Pace         *kernel.Pace
}

// Status says how the law returned stands to the target.
type Status string

const (
	// Converged says that Residual is within the tolerance.
	Converged Status = "converged"
	// Unreachable says that no law's is, as Proof shows.
	Unreachable Status = "unreachable"
	// IterationLimit says that the iterations, or the digits, ran out first.
	IterationLimit Status = "iterationLimit"
)

// Law is a path law, given by its potentials. Each table has a row for t = 0 … T.
type Law struct {
	LogForward, LogBackward, Marginals mdp.Staged[float64]
	// KL is its divergence from the reference.
	KL float64
	// Residual is the L1 error of its start, plus that of its end.
	Residual float64
}

// Result is a bridge. What was not asked for is empty.
type Result struct {
	Law
	Status     Status
	Iterations int
	Proof      *Proof

	// Kernels is [t][x][y], and Coupling is the joint law of the two ends, [x][y].
	Kernels, Coupling  []float64
	ReferenceMarginals mdp.Staged[float64]
	Paths              mdp.Staged[int32]
	Trace              []Iterate
}

// Solve finds a bridge. If the target is unreachable, it finds the bridge to the nearest law that is not.
func Solve(problem Problem, options Options) (*Result, error) {
	pace := options.Pace
	if err := check(problem, options.WarmStart); err != nil {
		return nil, err
	}
	p, err := problem.Reference.prepare(problem.Horizon, pace)
	if err != nil {
		return nil, mdp.Within("problem.reference", err)
	}
	s := newSolver(p, p.inward(problem.Source), p.inward(problem.Target), pace)
	result := &Result{}
	pace.Part(0, 0.8, func() {
		// The margin is for rounding, since the residual is measured afresh on the law returned.
		s.solve(p.inward(options.WarmStart), 0.9*options.Tolerance, options.MaxIterations)
	})
	result.Law, result.Iterations = s.law(), s.iterations
	if result.Residual > options.Tolerance && p.reach != nil {
		s.findNearest()
	}
	switch {
	case result.Residual <= options.Tolerance:
		result.Status = Converged
	case s.proof.exceeds(options.Tolerance):
		result.Status, result.Proof = Unreachable, s.proof
	default:
		result.Status = IterationLimit
	}
	pace.Part(0.8, 1, func() { s.addDetails(result, options) })
	result.outward(p, pace)
	return result, nil
}

func check(problem Problem, warmStart []float64) error {
	if err := mdp.CheckLaw("problem.source", problem.Source, problem.States); err != nil {
		return err
	}
	for y, log := range warmStart {
		if !(math.Abs(log) <= mdp.LargestInput) && log != never {
			return mdp.Invalid(mdp.At("options.warmStart.logForward", problem.Horizon, y), "is %v. Give an earlier result of bridge, as it is.", log)
		}
	}
	return mdp.CheckLaw("problem.target", problem.Target, problem.States)
}

// law returns the solver's law at every time.
func (s *solver) law() Law {
	if s.leap.backward != nil {
		return s.measure(s.forwardFrom(s.f), s.backwardFrom(s.g))
	}
	forward, recordForward := s.potential(s.f, false)
	backward, recordBackward := s.potential(s.g, true)
	s.forward.visit(s.steps.forward, recordForward)
	s.backward.visit(s.steps.backward, recordBackward)
	return s.measure(forward, backward)
}

// potential returns a table that starts from one end, and a function that records the rest.
func (s *solver) potential(first []float64, backward bool) (mdp.Staged[float64], func(done int, row []float64)) {
	horizon := len(s.steps.forward)
	table := mdp.NewStaged[float64](horizon+1, len(first))
	record := func(done int, row []float64) {
		if backward {
			done = horizon - done
		}
		table.Set(done, row)
	}
	record(0, first)
	return table, record
}

// forwardFrom returns log φ at every time, from log φ_0.
func (s *solver) forwardFrom(f []float64) mdp.Staged[float64] {
	table, record := s.potential(f, false)
	s.work.stream(s.steps.forward, f, record)
	return table
}

// backwardFrom returns log ψ at every time, from log ψ_T.
func (s *solver) backwardFrom(g []float64) mdp.Staged[float64] {
	table, record := s.potential(g, true)
	s.work.stream(s.steps.backward, g, record)
	return table
}

// measure returns the law that two potentials give.
func (s *solver) measure(forward, backward mdp.Staged[float64]) Law {
	horizon := len(s.steps.forward)
	marginals := mdp.NewStaged[float64](horizon+1, len(s.g))
	for t := range horizon + 1 {
		row := marginals.Row(t)
		kernel.Add(row, forward.Row(t), backward.Row(t))
		normalize(row, row)
		s.work.pace.Spend(50 + 6*len(row))
	}
	start, end := marginals.Row(0), marginals.Row(horizon)
	// The law is the reference times ψ_T(X_T) φ_0(X_0) / μ(X_0).
	kernel.Subtract(s.rest, forward.Row(0), s.logSource)
	kl := expectation(end, backward.Row(horizon)) + expectation(start, s.rest)
	return Law{forward, backward, marginals, max(0, kl), distance(start, s.source) + distance(end, s.target)}
}

func (l *Law) outward(p *process, pace *kernel.Pace) {
	p.outward(pace, l.LogForward.Data, l.LogBackward.Data, l.Marginals.Data)
}
