package mdp

import "mdpbounds/core/kernel"

// DefaultTolerance is the error allowed in an iteration, as a share of the values' size.
const DefaultTolerance = 1e-9

// Options are the choices common to the calls.
type Options struct {
	// Tolerance is relative to the size of the values, where that exceeds the model's Unit.
	Tolerance float64
	// FirstOnly keeps stage 0 alone, so that memory does not grow with the horizon.
	FirstOnly bool
	// Details asks for the tables over pairs.
	Details bool
	// Trace is how many iterates of the textbook method to return.
	Trace int
	Pace  *kernel.Pace
	// Outlet, if not nil, takes the large tables of a result.
	Outlet Outlet
}

// Kept returns how many of a model's stages a result holds.
func (o Options) Kept(m *Model) int {
	if o.FirstOnly {
		return 1
	}
	return m.Periods()
}

// Backward calls step for t = T−1 … 0, reporting progress.
func Backward(m *Model, pace *kernel.Pace, step func(t int) error) error {
	for t := m.Horizon - 1; t >= 0; t-- {
		if err := step(t); err != nil {
			return err
		}
		pace.Report(1 - float64(t)/float64(m.Horizon))
		pace.Spend(200 + 8*m.States)
	}
	return nil
}
