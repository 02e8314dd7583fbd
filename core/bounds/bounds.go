// Package bounds proves how much a policy can lose by being planned in an approximate model.
//
// Hats mark the approximate model, φ maps true states onto its states, and π(s) is short for
// π_t(φ(s)). Each bound is on the gap V^π − V*, in the true model, and is a file of its own.
// Numbers such as 6.3 refer to the lecture on sample-path bounds. Start at signed.go.
package bounds

import (
	"slices"
	"strings"

	"mdpbounds/core/abstraction"
	"mdpbounds/core/ambiguity"
	"mdpbounds/core/candidates"
	"mdpbounds/core/mdp"
	"mdpbounds/core/recursion"
	"mdpbounds/core/uncertainty"
)

// theorems lists every bound, in the order of a result.
var theorems = []theorem{signed, absolute, supNorm, ipm, ipmSupNorm, robust, paired}

// theorem is one way to bound the gap.
type theorem struct {
	name string
	// byDefault says whether to try it when no bound is named, and obstacle why it does not apply, or "".
	byDefault func(*problem) bool
	obstacle  func(*problem) string
	prove     func(*problem) proof
}

// proof is what a theorem shows: lower ≤ V* ≤ V^π ≤ upper.
type proof struct {
	upper, lower *recursion.Values
	// asErrors says that they are to be added to V̂^π and V̂*.
	asErrors bool
	// gap, if not nil, is another bound on the gap.
	gap *recursion.Values
}

// Options says what Compute is to prove. The zero value asks for the defaults.
type Options struct {
	mdp.Options
	// Bounds names those to compute, or is nil for the defaults.
	Bounds []string
	// Errors, if not nil, says how wrong the approximate model may be.
	Errors *uncertainty.Errors
	// Distance asks for errors to be measured in it, where none are given.
	Distance   ambiguity.Kind
	Candidates candidates.Sets
	// Initial is the starting law, or nil for an even one.
	Initial []float64
	// SkipExact leaves the true model unsolved.
	SkipExact bool
	// Policy is the one to certify, over the cells or the true states. By default it is the approximate
	// model's best, or with Minimax the one whose worst cost over the errors is least.
	Policy  *mdp.Policy
	Minimax bool
	// Baseline, if not nil, asks how much the policy saves over it.
	Baseline *mdp.Policy
	// Witness asks for a model within the errors in which the policy loses much.
	Witness bool

	// budget, if not 0, replaces pairingBudget.
	budget int
}

// Compare bounds what is lost in truth by planning in estimate, which has the same states.
func Compare(truth, estimate *mdp.Model, options Options) (*Result, error) {
	pair, err := abstraction.Supplied(truth, estimate, nil, options.Progress)
	if err != nil {
		return nil, mdp.Within("abstraction", err)
	}
	return Compute(pair, options)
}

// Within bounds what is lost by planning in estimate, in every model within the errors.
func Within(estimate *mdp.Model, errors *uncertainty.Errors, options Options) (*Result, error) {
	options.Errors = errors
	return Compare(nil, estimate, options)
}

// Compute plans in the approximate model, and bounds what the policy loses.
func Compute(pair *abstraction.Pair, options Options) (*Result, error) {
	p, err := newProblem(pair, options)
	if err != nil {
		return nil, err
	}
	return p.certify()
}

func (p *problem) certify() (*Result, error) {
	if p.plan(); p.Err() != nil {
		return nil, p.Err()
	}
	chosen, err := p.choose()
	if err != nil {
		return nil, err
	}
	if p.family != nil {
		if chosen = p.overFamily(chosen); p.Err() != nil {
			return nil, p.Err()
		}
	}
	proofs := make([]proof, len(chosen))
	for k, theorem := range chosen {
		if proofs[k] = theorem.prove(p); p.Stationary() {
			p.Progress.Report(float64(k+1) / float64(len(chosen)+1))
		}
	}
	p.record(chosen, proofs)
	for _, extra := range []func(){p.measureGap, p.enclosePolicy, p.compareWithBaseline, p.findWitness, p.assignBlame} {
		extra()
	}
	if err := p.Run(); err != nil {
		return nil, err
	}
	for _, finish := range p.afterwards {
		finish()
	}
	return p.result, p.Err()
}

// choose returns the theorems to prove. A default one that does not apply is
// omitted with its reason. Asking for such a one by name is an error.
func (p *problem) choose() (chosen []theorem, err error) {
	named, known := p.options.Bounds, make([]string, len(theorems))
	for k, theorem := range theorems {
		known[k] = theorem.name
	}
	for k, name := range named {
		if !slices.Contains(known, name) {
			return nil, mdp.Invalid(mdp.At("options.bounds", k), `is "%s", which is no bound. Give one of %s.`, name, strings.Join(known, ", "))
		}
	}
	for _, theorem := range theorems {
		if !slices.Contains(named, theorem.name) && (named != nil || !theorem.byDefault(p)) {
			continue
		}
		if reason := theorem.obstacle(p); reason == "" {
			chosen = append(chosen, theorem)
		} else if named != nil {
			return nil, mdp.Invalid("options.bounds", "asks for %s, which does not apply: %s. Leave it out.", theorem.name, reason)
		} else {
			p.result.Omitted = append(p.result.Omitted, Omission{theorem.name, reason})
		}
	}
	switch {
	case len(chosen) > 0:
		return chosen, nil
	case named != nil:
		return nil, mdp.Invalid("options.bounds", "is empty. Name a bound, or leave it out.")
	}
	return nil, mdp.Invalid("abstraction", "has no bound that applies: %s.", p.result.Omitted[0].Reason)
}
