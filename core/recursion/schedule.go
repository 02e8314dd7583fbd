// Package recursion is the language that the theorems are written in. A theorem names a Bellman
// operator, and asks for its values under a policy or at the best action:
//
//	upper := truth.WithCost(Δ).Evaluate(π̂, Above)
//	lower := truth.WithCost(Δ).Minimize(C)
//
// A Schedule then drives all such recursions: by backward induction, together, so that memory
// need not grow with the horizon; or with no horizon, one after another to their fixed points.
//
// # Rounding
//
// Every recursion has a side, and its values lie on that side of the exact ones. A product is
// within η·P|v| of P v. So each step ends by moving v(s) outward by a little over η|v(s)|, which
// pays for the next product before it is taken. Zeros stay exact, and a large value in one
// state loosens only the states that reach it. With no horizon, one such step bounds the rest.
package recursion

import (
	"math"

	"mdpbounds/core/dp"
	"mdpbounds/core/internal/vec"
	"mdpbounds/core/mdp"
)

var infinity = math.Inf(1)

// Schedule runs steps at every stage, from the last to the first, in the order they were added.
// With no horizon there is one stage, and each step runs as soon as it is added.
type Schedule struct {
	// Stage is the current t.
	Stage    int
	Progress *mdp.Progress

	model     *mdp.Model
	options   mdp.Options
	tolerance float64
	unit      float64
	carried   []*Values
	steps     []func()
	// pass is the last step, while more may join it.
	pass *pass
	err  error
}

// pass takes its steps a block of states at a time, so that they share tables while those are in the cache.
type pass struct {
	states int
	steps  []func(from, to int)
}

// NewSchedule returns a Schedule with the horizon, discount and actions of m.
func NewSchedule(m *mdp.Model, options mdp.Options) *Schedule {
	tolerance := options.Tolerance
	if !(tolerance > 0) {
		tolerance = mdp.DefaultTolerance
	}
	return &Schedule{Progress: options.Progress, model: m, options: options, tolerance: tolerance, unit: m.Unit()}
}

// Stationary says that there is no horizon.
func (s *Schedule) Stationary() bool { return s.model.Horizon == 0 }

// Episodic says that there is neither a horizon nor a discount, so that values are totals to the end of an episode.
func (s *Schedule) Episodic() bool { return s.Stationary() && s.model.Discount == 1 }

// Each adds a step.
func (s *Schedule) Each(step func()) {
	if s.pass = nil; !s.Stationary() {
		s.steps = append(s.steps, step)
	} else if s.err == nil {
		step()
	}
}

// EachBlock adds a step that, of the current stage, reads and writes only the states from to to.
func (s *Schedule) EachBlock(states int, step func(from, to int)) {
	if s.pass != nil && s.pass.states == states {
		s.pass.steps = append(s.pass.steps, step)
		return
	}
	p := &pass{states, []func(from, to int){step}}
	s.Each(func() {
		s.blocks(states, func(from, to int) {
			for _, step := range p.steps {
				step(from, to)
			}
		})
	})
	if !s.Stationary() {
		s.pass = p
	}
}

func (s *Schedule) blocks(states int, step func(from, to int)) {
	size := max(1, vec.PairsPerBlock/s.model.Actions)
	for from := 0; from < states; from += size {
		step(from, min(from+size, states))
		s.Progress.Spend(4 * vec.PairsPerBlock)
	}
}

// Fail stops the run, unless err is nil. The first failure is the one that Run returns.
func (s *Schedule) Fail(err error) {
	if s.err == nil {
		s.err = err
	}
}

// Err returns the first failure so far.
func (s *Schedule) Err() error { return s.err }

// Run takes the steps that have not yet run.
func (s *Schedule) Run() error {
	if s.err != nil {
		return s.err
	}
	return dp.Backward(s.model, s.Progress, func(t int) error {
		s.Stage = t
		for _, v := range s.carried {
			v.Now, v.Next = v.Next, v.Now
		}
		for k := 0; k < len(s.steps) && s.err == nil; k++ {
			s.steps[k]()
		}
		return s.err
	})
}

// Current returns the entry for the current stage, of a list that has one for each stage or one for all.
func Current[T any](s *Schedule, list []T) T { return mdp.AtStage(list, s.Stage) }
